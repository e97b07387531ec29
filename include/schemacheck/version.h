/* The version of these headers, for C and C++. The build and the wheel read it from here. */
#ifndef SCHEMACHECK_VERSION_H
#define SCHEMACHECK_VERSION_H

#define SCHEMACHECK_VERSION "0.2.0"
#define SCHEMACHECK_VERSION_MAJOR 0
#define SCHEMACHECK_VERSION_MINOR 2
#define SCHEMACHECK_VERSION_PATCH 0

#endif
