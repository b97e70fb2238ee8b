// Reading for hosts whose log is one JSON document, which they write anew at each change.
#pragma once

#include <memory>
#include <string>

#include "hosts/common/jsonl.hpp"

namespace annals::hosts {

inline constexpr std::int64_t max_document_bytes = std::int64_t{256} << 20;

// The parser gets the whole document as its one record, which may also be a list.
[[nodiscard]] std::unique_ptr<Reader> read_document(File file,
                                                    std::unique_ptr<RecordParser> records);

// For a document that is kept in another form. `decode` gives it to `records`.
using DocumentDecoder = void (*)(const File& file, std::size_t size, RecordParser& records);
[[nodiscard]] std::unique_ptr<Reader> read_document(File file,
                                                    std::unique_ptr<RecordParser> records,
                                                    DocumentDecoder decode);
// For a file that turns out to hold nothing of its own.
[[nodiscard]] std::unique_ptr<Reader> read_nothing();

// False unless the name ends in .json. Throws if the file cannot be read.
[[nodiscard]] bool is_typical_document(const std::string& path, bool (*is_typical)(json::Value));

// A file that only adds to a log. Empty if it is missing or unreadable: the log is whole without
// it.
[[nodiscard]] std::string read_side_file(const std::string& path);
[[nodiscard]] json::Value parse_side_file(const std::string& path, json::Parser& parser);

// Changes when either stamp does.
[[nodiscard]] FileStamp combined(FileStamp own, const FileStamp& other);

}  // namespace annals::hosts
