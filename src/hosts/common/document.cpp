#include "hosts/common/document.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::hosts {
namespace {

void read_as_json(const File& file, std::size_t size, RecordParser& records) {
  const std::string text = file.read_at(0, size);
  json::Parser parser;
  const json::Parsed parsed = parser.parse(without_bom(text));
  if (parsed.root.is_object() || parsed.root.is_array()) {
    if (parsed.had_invalid_utf8) records.transcript().report("invalid UTF-8", /*skipped=*/false);
    records.read(parsed.root);
  } else if (!trim(text).empty()) {
    records.transcript().report("the file is not whole JSON in UTF-8", /*skipped=*/true);
  }
}

class DocumentReader final : public Reader {
 public:
  DocumentReader(File file, std::unique_ptr<RecordParser> records, DocumentDecoder decode)
      : file_(std::move(file)), records_(std::move(records)), decode_(decode) {}

  Batch next() override {
    const std::int64_t size = file_.stamp().size;
    Transcript& transcript = records_->transcript();
    transcript.start_line(1);
    if (size > max_document_bytes) {
      transcript.report("the file is over 256 MiB", /*skipped=*/true);
    } else {
      decode_(file_, static_cast<std::size_t>(size), *records_);
    }
    Batch batch = transcript.take_batch();
    batch.restarted = batch.is_last = true;
    batch.bytes_read = size;
    return batch;
  }

 private:
  File file_;
  std::unique_ptr<RecordParser> records_;
  DocumentDecoder decode_;
};

class EmptyReader final : public Reader {
 public:
  Batch next() override { return {.restarted = true, .is_last = true}; }
};

}  // namespace

std::unique_ptr<Reader> read_nothing() { return std::make_unique<EmptyReader>(); }

std::unique_ptr<Reader> read_document(File file, std::unique_ptr<RecordParser> records) {
  return read_document(std::move(file), std::move(records), read_as_json);
}

std::unique_ptr<Reader> read_document(File file, std::unique_ptr<RecordParser> records,
                                      DocumentDecoder decode) {
  return std::make_unique<DocumentReader>(std::move(file), std::move(records), decode);
}

bool is_typical_document(const std::string& path, bool (*is_typical)(json::Value)) {
  if (!path.ends_with(".json")) return false;
  json::Parser parser;
  return is_typical(parser.parse(without_bom(read_file(path, max_document_bytes))).root);
}

std::string read_side_file(const std::string& path) {
  if (!stamp_of_file(path)) return {};
  try {
    return std::string(without_bom(read_file(path, max_line_bytes)));
  } catch (const Error&) {
    return {};
  }
}

json::Value parse_side_file(const std::string& path, json::Parser& parser) {
  return parser.parse(read_side_file(path)).root;
}

FileStamp combined(FileStamp own, const FileStamp& other) {
  own.size += other.size;
  own.inode += hash_number(static_cast<std::uint64_t>(other.modified_ns), other.inode);
  own.modified_ns = std::max(own.modified_ns, other.modified_ns);
  return own;
}

}  // namespace annals::hosts
