#include "python/document.hpp"

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "api/renderer.hpp"
#include "python/conversions.hpp"
#include "python/records.hpp"
#include "report/json_writer.hpp"

namespace schemacheck::python {
namespace {

namespace nb = nanobind;

class DocumentBuilder final : public report::JsonSink {
 public:
  DocumentBuilder(const nb::dict& objects, const nb::set& tuples)
      : objects_(objects), tuples_(tuples) {}

  void open(std::string_view key, bool is_array) override {
    Key& known = find(key);
    const bool is_record = !is_array && known.type;
    nb::object value = is_array    ? nb::list()
                       : is_record ? new_record(known.type)
                                   : nb::object(nb::dict());
    open_.push_back({std::move(value), &known, is_array, is_record});
  }

  void close() override {
    const Level done = std::move(open_.back());
    open_.pop_back();
    put(*done.key, done.is_array && done.key->is_tuple ? nb::tuple(done.value) : done.value);
  }

  void add(std::string_view key, const Scalar& value) override {
    Key& known = find(key);
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      if (!known.last || known.last_text != *text) known.last = to_str(known.last_text = *text);
      put(known, known.last);
    } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
      put(known, nb::int_(*number));
    } else {
      put(known,
          std::holds_alternative<bool>(value) ? nb::bool_(std::get<bool>(value)) : nb::none());
    }
  }

  nb::object document = nb::none();

 private:
  struct Key {
    std::string text;
    nb::object name;
    nb::object type;
    bool is_tuple = false;
    std::string last_text{};  // neighbours mostly share their file, code and group
    nb::object last{};
  };
  struct Level {
    nb::object value;
    Key* key;
    bool is_array;
    bool is_record;
  };

  /// The items of an array go by its key.
  Key& find(std::string_view key) {
    if (key.empty() && !open_.empty()) return *open_.back().key;
    if (const auto known = by_text_.find(key); known != by_text_.end()) return *known->second;
    std::string text(key);
    const nb::object name = interned(text.c_str());
    Key& added = keys_.emplace_back(Key{
        std::move(text), name, objects_.contains(name) ? nb::object(objects_[name]) : nb::object(),
        tuples_.contains(name)});
    return *(by_text_[added.text] = &added);
  }

  void put(const Key& key, nb::handle value) {
    if (open_.empty()) {
      document = nb::borrow(value);
    } else if (const Level& parent = open_.back(); parent.is_array) {
      nb::borrow<nb::list>(parent.value).append(value);
    } else if (parent.is_record) {
      set_member(parent.value, key.name, value);
    } else {
      parent.value[key.name] = value;
    }
  }

  const nb::dict& objects_;
  const nb::set& tuples_;
  std::deque<Key> keys_;
  std::unordered_map<std::string_view, Key*> by_text_;
  std::vector<Level> open_;
};

}  // namespace

nb::object document_of(const BasicReport& report, const nb::dict& objects, const nb::set& tuples) {
  DocumentBuilder builder(objects, tuples);
  report::Output out;
  report::Output err;
  out.json_sink = &builder;
  const settings::TextOptions options{.format = settings::Format::Json};
  report.renderer->write({out, options}, {err, options});
  return builder.document;
}

}  // namespace schemacheck::python
