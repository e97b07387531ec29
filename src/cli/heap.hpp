#pragma once

/// Settings for glibc's allocator, which a library must leave to its program. With another C
/// library they do nothing.
namespace schemacheck::cli {

/// Lets each heap grow in large steps, and not by one system call a page.
void tune_heap();
/// Each thread calls this after each file or operator. In a long run it asks for huge pages for
/// the thread's heap, since page faults would otherwise take a tenth of the time.
void prefer_huge_pages();

}  // namespace schemacheck::cli
