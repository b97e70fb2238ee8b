#include "db/page_file.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"

namespace annals::db {
namespace {

constexpr std::string_view magic = "SQLite format 3";
constexpr std::size_t header_bytes = 100;
constexpr std::size_t wal_header_bytes = 32;
constexpr std::size_t frame_header_bytes = 24;

// The first byte of a b-tree's page.
constexpr char index_interior = 2;
constexpr char table_interior = 5;
constexpr char index_leaf = 10;
constexpr char table_leaf = 13;

Error malformed() { return {ErrorCode::damaged, "a page is malformed"}; }

std::string_view slice(std::string_view bytes, std::size_t at, std::size_t size) {
  if (at > bytes.size() || size > bytes.size() - at) throw malformed();
  return bytes.substr(at, size);
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

std::uint32_t number_at(std::string_view bytes, std::size_t at, std::size_t size = 4) {
  return static_cast<std::uint32_t>(big_endian(slice(bytes, at, size)));
}

// Seven bits a byte, the highest first, and all eight of a ninth.
std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int count = 1;; ++count) {
    const std::uint32_t byte = number_at(bytes, 0, 1);
    bytes.remove_prefix(1);
    if (count == 9) return value << 8 | byte;
    value = value << 7 | (byte & 0x7F);
    if (byte < 0x80) return value;
  }
}

Field take_field(std::uint64_t serial_type, std::string_view& body) {
  if (serial_type == 0) return {};
  if (serial_type == 8 || serial_type == 9)
    return {Field::Type::integer, static_cast<std::int64_t>(serial_type - 8)};
  if (serial_type == 10 || serial_type == 11) throw malformed();
  std::size_t size = serial_type >= 12 ? (serial_type - 12) / 2 : serial_type;
  if (serial_type >= 5 && serial_type <= 7) size = serial_type == 5 ? 6 : 8;
  const std::string_view bytes = slice(body, 0, size);
  body.remove_prefix(size);
  if (serial_type >= 12)
    return {serial_type % 2 == 0 ? Field::Type::blob : Field::Type::text, 0, std::string(bytes)};
  const std::size_t spare_bits = 64 - 8 * size;  // Shifting up and back extends the sign.
  return {serial_type == 7 ? Field::Type::real : Field::Type::integer,
          static_cast<std::int64_t>(big_endian(bytes) << spare_bits) >> spare_bits};
}

std::vector<Field> fields_of(std::string_view payload) {
  std::string_view rest = payload;
  const std::uint64_t header_size = take_varint(rest);
  const std::size_t types_begin = payload.size() - rest.size();
  std::string_view types = slice(payload, types_begin, header_size - types_begin);
  std::string_view body = payload.substr(header_size);
  std::vector<Field> fields;
  while (!types.empty()) fields.push_back(take_field(take_varint(types), body));
  if (!body.empty()) throw malformed();
  return fields;
}

// How much of a payload is on its own page; the rest is in a chain of overflow pages.
std::size_t local_size(std::size_t payload, std::size_t page_size, bool has_rowid) {
  const std::size_t most = has_rowid ? page_size - 35 : (page_size - 12) * 64 / 255 - 23;
  if (payload <= most) return payload;
  const std::size_t least = (page_size - 12) * 32 / 255 - 23;
  const std::size_t filling = least + (payload - least) % (page_size - 4);
  return filling <= most ? filling : least;
}

// Runs through all frames of a WAL.
struct WalChecksum {
  bool is_big_endian = false;
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  void add(std::string_view bytes) {
    const auto word = [&](std::size_t at) {
      const std::uint32_t value = number_at(bytes, at);
      return is_big_endian ? value : __builtin_bswap32(value);
    };
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      first += word(at) + second;
      second += word(at + 4) + first;
    }
  }
};

bool is_page_size(std::size_t size) {
  return std::has_single_bit(size) && size >= 512 && size <= 65536;
}

}  // namespace

PageFile::PageFile(const std::string& path) : file_(File::open_to_read(path)) {
  const std::string start = file_.read_at(0, header_bytes);
  if (start.size() == header_bytes && start.starts_with(magic)) {
    const std::size_t size = number_at(start, 16, 2) == 1 ? 65536 : number_at(start, 16, 2);
    if (is_page_size(size)) page_size_ = size;
  }
  if (exists(path + "-wal")) read_wal(path + "-wal");
  const std::size_t in_file = static_cast<std::size_t>(file_.stamp().size) / page_size_;
  const std::size_t in_wal = wal_offsets_.empty() ? 0 : wal_offsets_.rbegin()->first;
  std::size_t pages = std::max(in_file, in_wal);
  if (const std::string first = page(1); first.starts_with(magic)) {
    header_ = first.substr(0, header_bytes);
    // After a VACUUM, the file is longer than the database until the next checkpoint.
    if (const std::uint32_t stated = number_at(header_, 28))
      pages = std::min<std::size_t>(pages, stated);
  }
  is_taken_.resize(pages + 1);
}

void PageFile::read_wal(const std::string& path) {
  wal_ = File::open_to_read(path);
  const std::string header = wal_->read_at(0, wal_header_bytes);
  if (header.size() < wal_header_bytes || !is_page_size(number_at(header, 8))) return;
  page_size_ = number_at(header, 8);
  WalChecksum checksum{.is_big_endian = number_at(header, 0) % 2 == 1};
  checksum.add(slice(header, 0, 24));
  const std::size_t frame_bytes = frame_header_bytes + page_size_;
  std::map<std::uint32_t, std::int64_t> uncommitted;
  for (std::int64_t at = wal_header_bytes;; at += static_cast<std::int64_t>(frame_bytes)) {
    const std::string frame = wal_->read_at(at, frame_bytes);
    if (frame.size() < frame_bytes) return;
    checksum.add(slice(frame, 0, 8));
    checksum.add(slice(frame, frame_header_bytes, page_size_));
    if (checksum.first != number_at(frame, 16) || checksum.second != number_at(frame, 20)) return;
    uncommitted[number_at(frame, 0)] = at + static_cast<std::int64_t>(frame_header_bytes);
    if (number_at(frame, 4) == 0) continue;  // Only a commit's last frame gives a size.
    for (const auto& [number, offset] : uncommitted) wal_offsets_[number] = offset;
    uncommitted.clear();
  }
}

std::optional<std::int64_t> PageFile::user_version() const {
  return header_.empty() ? std::nullopt : std::optional<std::int64_t>(number_at(header_, 60));
}

// A page that the disk cannot read is as good as one of zeros.
std::string PageFile::page(std::uint32_t number) const {
  std::string bytes;
  try {
    const auto in_wal = wal_offsets_.find(number);
    bytes = wal_ && in_wal != wal_offsets_.end()
                ? wal_->read_at(in_wal->second, page_size_)
                : file_.read_at(static_cast<std::int64_t>((number - 1) * page_size_), page_size_);
  } catch (const Error&) {
    bytes.clear();
  }
  bytes.resize(page_size_);
  return bytes;
}

bool PageFile::take(std::uint32_t number) {
  if (number == 0 || number >= is_taken_.size() || is_taken_[number]) return false;
  is_taken_[number] = true;
  return true;
}

// They still hold the rows that were deleted from them.
void PageFile::take_free_pages() {
  for (std::uint32_t trunk = header_.empty() ? 0 : number_at(header_, 32); take(trunk);) {
    const std::string bytes = page(trunk);
    const std::size_t leaves = std::min<std::size_t>(number_at(bytes, 4), page_size_ / 4 - 2);
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) take(number_at(bytes, 8 + 4 * leaf));
    trunk = number_at(bytes, 0);
  }
}

Record PageFile::read_cell(std::string_view cell, bool has_rowid) {
  Record record;
  const std::uint64_t size = take_varint(cell);
  if (has_rowid) record.rowid = static_cast<std::int64_t>(take_varint(cell));
  const std::size_t local = local_size(size, page_size_, has_rowid);
  std::string payload(slice(cell, 0, local));
  for (std::uint32_t next = size > local ? number_at(cell, local) : 0; payload.size() < size;) {
    if (!take(next)) throw malformed();
    const std::string overflow = page(next);
    if (overflow.find_first_not_of('\0') == std::string::npos) throw malformed();
    payload.append(overflow, 4, size - payload.size());
    next = number_at(overflow, 0);
  }
  record.fields = fields_of(payload);
  return record;
}

// A page: its type, at 3 the number of cells, at 8 an interior page's last child, and then the
// offset of each cell. An interior cell starts with its child.
bool PageFile::visit_page(std::uint32_t number, const RecordVisitor& visit,
                          std::vector<std::uint32_t>& children) {
  const std::string bytes = page(number);
  const std::size_t start = number == 1 ? header_bytes : 0;
  const char type = bytes[start];
  const bool is_interior = type == index_interior || type == table_interior;
  if (!is_interior && type != index_leaf && type != table_leaf) return false;
  if (is_interior) children.push_back(number_at(bytes, start + 8));
  const std::size_t offsets = start + (is_interior ? 12 : 8);

  bool is_whole = true;
  for (std::size_t index = 0; index < number_at(bytes, start + 3, 2); ++index) {
    std::optional<Record> record;
    try {
      const std::size_t at = number_at(bytes, offsets + 2 * index, 2);
      std::string_view cell = slice(bytes, at, page_size_ - at);
      if (is_interior) {
        children.push_back(number_at(cell, 0));
        cell.remove_prefix(4);
      }
      if (type != table_interior) record = read_cell(cell, type == table_leaf);
    } catch (const Error&) {
      is_whole = false;
    }
    if (record) visit(*record);
  }
  return is_whole;
}

bool PageFile::visit_tree(std::uint32_t root, const RecordVisitor& visit) {
  bool is_whole = true;
  // Breadth first, which meets the rows in about their order.
  std::vector<std::uint32_t> pages{root};
  for (std::size_t next = 0; next < pages.size(); ++next) {
    if (!take(pages[next]) || !visit_page(pages[next], visit, pages)) is_whole = false;
  }
  return is_whole;
}

void PageFile::visit_orphans(const RecordVisitor& visit) {
  take_free_pages();
  std::vector<std::uint32_t> children;  // The loop comes to each of them anyway.
  for (std::uint32_t number = 1; number < is_taken_.size(); ++number) {
    if (!is_taken_[number]) visit_page(number, visit, children);
  }
}

}  // namespace annals::db
