// Secrets under a heading: a column of a table, and the data of a Kubernetes Secret.
#include "redact/lines.hpp"
#include "redact/names.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

constexpr std::size_t longest_row = 1024;

// Columns are counted from the right, where no prefix of the line can be taken for one.
struct Column {
  char separator = ',';
  std::size_t cells_after = 0;
  std::string_view kind;
};

bool is_heading_byte(char c) { return is_base64url(c) || is_one_of(c, " \"*`"); }

std::optional<Column> read_heading(const Scan& scan, Trigger trigger) {
  const std::size_t cell_end = scan.skip(trigger.end, is_heading_byte, 40);
  const bool is_last = scan.ends_line(cell_end);
  if (!is_last && !is_one_of(scan.at(cell_end), ",|")) return std::nullopt;
  const std::size_t cell_begin = scan.skip_back(trigger.begin, is_heading_byte);
  const char separator = is_last ? scan.at(cell_begin - 1) : scan.at(cell_end);
  // With a space after each comma, it is a sentence or a list of parameters.
  if (separator != '|' &&
      (separator != ',' || scan.at(is_last ? cell_begin : cell_end + 1) == ' ')) {
    return std::nullopt;
  }
  const auto is_row_byte = [&](char c) { return is_heading_byte(c) || c == separator; };
  const std::size_t end = scan.skip(cell_end, is_row_byte, usual_line);
  const std::string_view rest = scan.view({cell_end, end});
  if (!scan.ends_line(end) || rest.ends_with(',')) return std::nullopt;
  const std::string_view name = scan.view({cell_begin, cell_end});
  const NameMeaning meaning = meaning_of_name(name);
  if (meaning.secrecy != Secrecy::certain || trim(name).size() > 32) return std::nullopt;
  return Column{.separator = separator,
                .cells_after = static_cast<std::size_t>(std::ranges::count(rest, separator)),
                .kind = meaning.kind};
}

std::optional<TextRange> cell_in(const Scan& scan, TextRange row, const Column& column) {
  std::string_view text = scan.view(row);
  if (!contains(text, {&column.separator, 1})) return std::nullopt;
  for (std::size_t count = 0; count < column.cells_after; ++count) {
    const std::size_t separator = text.rfind(column.separator);
    if (separator == std::string_view::npos) return std::nullopt;
    text = text.substr(0, separator);
  }
  const auto is_padding = [](char c) { return is_blank(c) || is_quote(c) || c == '\\'; };
  const std::size_t end = scan.skip_back(row.begin + text.size(), is_padding);
  const std::size_t begin = scan.skip(row.begin + (text.rfind(column.separator) + 1), is_padding);
  return TextRange{std::min(begin, end), end};
}

// The key that a line of YAML or JSON starts with, and where its value begins.
struct Entry {
  std::string_view key;
  std::size_t value = 0;
};

Entry read_entry(const Scan& scan, const Line& line) {
  const auto is_quote_byte = [](char c) { return c == '"' || c == '\\'; };
  const std::size_t begin = scan.skip(line.content, is_quote_byte, 4);
  const std::size_t end = scan.skip(begin, is_dotted_name_byte, lookaround);
  const std::size_t colon = scan.skip(end, is_quote_byte, 4);
  if (scan.at(colon) != ':') return {};
  return {scan.view({begin, end}), scan.skip_blanks(colon + 1)};
}

// Whether `line` belongs to another object than the one whose keys have this indent.
bool leaves_object(const Scan& scan, const Line& line, std::size_t indent) {
  return line.indent < indent || scan.follows(line.content, "---") ||
         (line.indent == indent && read_entry(scan, line).key == "kind");
}

void claim_entry(Scan& scan, const Entry& entry) {
  if (entry.key.empty() || is_public_field(entry.key)) return;
  const auto quoted = read_quoted(scan, entry.value);
  const Value value = quoted ? *quoted : read_bare(scan, entry.value);
  const std::string_view text = scan.view(value.span);
  if (text.size() >= 4 && shape_of(text) != Shape::harmless) scan.add(value.span, "secret");
}

}  // namespace

std::size_t find_secret_column(Scan& scan, Trigger trigger) {
  const auto column = read_heading(scan, trigger);
  if (!column) return trigger.end;
  std::size_t end = trigger.end;
  for (auto line = next_line(scan, end); line; line = next_line(scan, end)) {
    const auto row_end = end_of_line(scan, line->start, longest_row);
    if (!row_end) break;
    // The rule under a heading.
    if (!contains(scan.view({line->start, *row_end}), "---")) {
      const auto cell = cell_in(scan, {line->start, *row_end}, *column);
      if (!cell) break;
      TextRange secret = *cell;
      // The first cell holds the line's prefix too.
      if (line->content < secret.end) secret.begin = std::max(secret.begin, line->content);
      const std::string_view text = scan.view(secret);
      const Shape least = column->kind == "password" ? Shape::mixed : Shape::generated;
      if (text.size() >= 6 && shape_of(text) >= least) scan.add(secret, column->kind);
    }
    end = *row_end;
  }
  return end;
}

// INSERT INTO users (name, password) VALUES ('ada', '…'), …
std::size_t find_inserted_password(Scan& scan, Trigger trigger) {
  const auto is_list_byte = [](char c) { return is_word_byte(c) || is_one_of(c, " ,\"`\\"); };
  const std::size_t list_begin = scan.skip_back(trigger.begin, is_list_byte);
  if (scan.at(list_begin - 1) != '(') return trigger.end;
  const auto columns = split(scan.view({list_begin, trigger.begin}), ',');
  std::size_t at = scan.skip_blanks(trigger.end);
  while (scan.at(at) == '(') {
    for (const std::string_view column : columns) {
      const std::size_t begin = scan.skip_blanks(at + 1);
      const auto quoted = read_quoted(scan, begin);
      at = quoted ? quoted->read_to : scan.skip(begin, is_word_byte, 24);
      const NameMeaning meaning = meaning_of_name(column);
      const Shape least = meaning.kind == "password" ? Shape::words : Shape::generated;
      if (quoted && meaning.secrecy == Secrecy::certain &&
          shape_of(scan.view(quoted->span)) >= least) {
        scan.add(quoted->span, meaning.kind);
      }
      if (!is_one_of(scan.at(at), ",)")) return at;
    }
    at = scan.skip_blanks(scan.skip_one_of(at, {"),"}));
  }
  return at;
}

std::size_t find_kubernetes_secret(Scan& scan, Trigger trigger) {
  const auto is_joint = [](char c) { return is_one_of(c, "\"\\: "); };
  const std::size_t name = scan.skip(trigger.begin + 4, is_joint, 12);
  if (scan.view({name, scan.skip(name, is_alpha, 8)}) != "Secret") return trigger.end;
  const bool is_quoted = scan.at(trigger.begin - 1) == '"' && scan.at(trigger.end) != ':';
  const auto kind = line_starting_at(
      scan, is_quoted ? scan.skip_back(trigger.begin - 1, is_backslash) : trigger.begin);
  if (!kind) return trigger.end;

  // kubectl sorts the keys, which puts the data before the kind.
  Line first = *kind;
  for (auto line = previous_line(scan, first, whole_line);
       line && line->start < first.start && !leaves_object(scan, *line, kind->indent);
       line = previous_line(scan, first, whole_line)) {
    first = *line;
  }
  bool is_in_data = false;
  std::size_t end = trigger.end;
  for (std::optional<Line> line = first; line; line = next_line(scan, line->content, whole_line)) {
    if (line->start > kind->start && leaves_object(scan, *line, kind->indent)) break;
    const Entry entry = read_entry(scan, *line);
    if (line->indent == kind->indent) {
      is_in_data = entry.key == "data" || entry.key == "stringData";
    } else if (is_in_data) {
      claim_entry(scan, entry);
    }
    end = std::max(end, line->content);
  }
  return end;
}

}  // namespace annals::redact
