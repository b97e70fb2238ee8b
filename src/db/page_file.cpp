#include "db/page_file.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace annals::db {
namespace {

constexpr std::string_view magic = "SQLite format 3";
constexpr std::size_t header_bytes = 100;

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

// Serial types: 0 null; 1 to 6 an integer of 1, 2, 3, 4, 6 or 8 bytes; 7 a real; 8 and 9 the
// numbers 0 and 1; from 12, a blob if even and text if odd.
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

// A record: the header's size, each field's serial type, and then the fields' bytes.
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

bool is_tree_page(char type) {
  return type == index_interior || type == table_interior || type == index_leaf ||
         type == table_leaf;
}

// A page that the disk cannot read is as good as one of zeros.
std::string read_page(const File& file, std::int64_t offset, std::size_t size) {
  std::string bytes;
  try {
    bytes = file.read_at(offset, size);
  } catch (const Error&) {
    bytes.clear();
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

PageFile::PageFile(const std::string& path) : file_(File::open_to_read(path)) {
  const Wal wal = read_wal(path);
  page_size_ = wal.page_bytes != 0 ? wal.page_bytes : page_size_of_file();
  if (!wal.frames.empty()) wal_ = File::open_to_read(path + "-wal");
  place_frames(wal.frames);
  if (const std::string first = page(1); first.starts_with(magic))
    header_ = first.substr(0, header_bytes);

  // The header's count of pages has no checksum, and is not needed.
  std::size_t pages = static_cast<std::size_t>(file_.stamp().size) / page_size_;
  for (const WalFrame& frame : wal.frames) pages = std::max<std::size_t>(pages, frame.page);
  // After a VACUUM, the file is longer than the database until the next checkpoint.
  if (wal.database_pages != 0) pages = wal.database_pages;
  is_taken_.resize(pages + 1);
}

// The header is believed only if the second page, a table's root, is not where it usually is.
std::size_t PageFile::page_size_of_file() const {
  const std::string start = read_page(file_, 0, usual_page_bytes + 1);
  const std::size_t stated = number_at(start, 16, 2) == 1 ? 65536 : number_at(start, 16, 2);
  return is_page_size(stated) && !is_tree_page(start.back()) ? stated : usual_page_bytes;
}

void PageFile::place_frames(const std::vector<WalFrame>& frames) {
  for (const WalFrame& frame : frames) {
    if (frame.page == 0) {
      has_lost_frames_ = true;
    } else if (frame.is_doubtful) {
      doubtful_offsets_[frame.page] = frame.offset;
    } else {
      sound_offsets_[frame.page] = frame.offset;
      doubtful_offsets_.erase(frame.page);
    }
  }
}

std::int64_t PageFile::stated_version() const { return number_at(page(1), 60); }

std::string PageFile::page(std::uint32_t number) const {
  const auto doubtful = doubtful_offsets_.find(number);
  return wal_ && doubtful != doubtful_offsets_.end()
             ? read_page(*wal_, doubtful->second, page_size_)
             : last_sound_copy(number);
}

std::string PageFile::last_sound_copy(std::uint32_t number) const {
  const auto in_wal = sound_offsets_.find(number);
  if (wal_ && in_wal != sound_offsets_.end()) return read_page(*wal_, in_wal->second, page_size_);
  return read_page(file_, static_cast<std::int64_t>((number - 1) * page_size_), page_size_);
}

bool PageFile::take(std::uint32_t number) {
  if (number == 0 || number >= is_taken_.size() || is_taken_[number]) return false;
  is_taken_[number] = true;
  if (doubtful_offsets_.contains(number)) ++doubtful_pages_taken_;
  return true;
}

// Free pages still hold deleted rows, which must not come back. A trunk page of the free list holds
// the next trunk, a count, and that many page numbers.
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
bool PageFile::visit_cells(std::string_view bytes, std::size_t start, const RecordVisitor& visit,
                           std::vector<std::uint32_t>& children) {
  const char type = bytes[start];
  if (!is_tree_page(type)) return false;
  const bool is_interior = type == index_interior || type == table_interior;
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

bool PageFile::visit_page(std::uint32_t number, const RecordVisitor& visit,
                          std::vector<std::uint32_t>& children) {
  const std::size_t start = number == 1 ? header_bytes : 0;
  if (visit_cells(page(number), start, visit, children)) return true;
  // The rows as they were before the damaged change are better than none.
  if (doubtful_offsets_.contains(number))
    visit_cells(last_sound_copy(number), start, visit, children);
  return false;
}

Condition PageFile::visit_tree(std::uint32_t root, const RecordVisitor& visit) {
  const std::int64_t doubtful_before = doubtful_pages_taken_;
  // Breadth first, which meets the rows in about their order.
  std::vector<std::uint32_t> pages{root};
  bool is_whole = true;
  for (std::size_t next = 0; next < pages.size(); ++next) {
    if (!take(pages[next]) || !visit_page(pages[next], visit, pages)) is_whole = false;
  }
  if (!is_whole) return Condition::broken;
  return doubtful_pages_taken_ > doubtful_before ? Condition::doubtful : Condition::sound;
}

void PageFile::preview_orphans(const RecordVisitor& visit) {
  std::vector<bool> taken_before = is_taken_;
  visit_orphans(visit);
  is_taken_ = std::move(taken_before);
}

void PageFile::visit_orphans(const RecordVisitor& visit) {
  take_free_pages();
  std::vector<std::uint32_t> children;  // The loop comes to each of them anyway.
  for (std::uint32_t number = 1; number < is_taken_.size(); ++number) {
    if (!is_taken_[number]) visit_page(number, visit, children);
  }
}

}  // namespace annals::db
