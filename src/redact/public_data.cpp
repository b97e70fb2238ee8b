#include "redact/public_data.hpp"

#include <array>

#include "redact/lines.hpp"
#include "redact/names.hpp"
#include "redact/public_blocks.hpp"
#include "redact/randomness.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// Whether the string at `offset` is given to a function that is named after the digest, or is what
// a test of such a function expects. An HMAC or a signer is given a key instead.
bool is_argument_of_digest(const Scan& scan, std::size_t offset, std::string_view digest) {
  const auto is_opening = [](char c) { return is_quote(c) || is_space(c) || c == '\\'; };
  const std::size_t bracket = scan.skip_back(offset, is_opening) - 1;
  if (scan.at(bracket) != '(' || !is_quote(scan.at(offset - 1))) return false;
  const auto is_callee_byte = [](char c) { return is_word_byte(c) || c == '.'; };
  const bool is_expected = scan.follows_one_of(bracket, {".toBe", ".toEqual"});
  const std::size_t begin = is_expected ? bracket - std::min(bracket, usual_line)
                                        : scan.skip_back(bracket, is_callee_byte);
  const std::string callee = to_lower(scan.view({begin, bracket}));
  const auto is_there = [&](std::string_view word) { return contains(callee, word); };
  const auto signs_of_a_key = {"mac", "sign", "key", "secret", "token", "pass", "deriv"};
  return is_there(digest) && std::ranges::none_of(signs_of_a_key, is_there);
}

bool is_checksum(const Scan& scan, TextRange run) {
  struct Digest {
    std::string_view name;
    std::size_t base64_length;
  };
  constexpr auto digests = std::to_array<Digest>(
      {{"sha1", 27}, {"sha256", 43}, {"sha384", 64}, {"sha512", 86}, {"h1", 43}, {"r1", 43}});
  return std::ranges::any_of(digests, [&](const Digest& digest) {
    const std::size_t length = run.end - run.begin;
    const std::size_t name_end = run.begin + digest.name.size();
    if (scan.has(run.begin, digest.name) && scan.at(name_end) == '-') {
      return length <= digest.name.size() + 1 + digest.base64_length;
    }
    if (length != digest.base64_length) return false;
    if (is_one_of(scan.at(run.begin - 1), ":=") && scan.follows(run.begin - 1, digest.name))
      return true;
    return digest.name.starts_with("sha") && is_argument_of_digest(scan, run.begin, digest.name);
  });
}

bool is_mangled_symbol(std::string_view run) {
  if (run.starts_with("__Z")) run.remove_prefix(1);
  return run.starts_with("_Z") && is_one_of(run[2], "NTSLGZ123456789") &&
         std::ranges::all_of(run, is_word_byte);
}

// The name of a function or a case that holds a long abbreviation, such as a machine instruction.
bool is_identifier_in_code(const Scan& scan, TextRange run) {
  const bool is_in_code =
      scan.at(run.end) == '(' || (scan.at(run.end) == ':' && scan.follows(run.begin, "case "));
  if (!is_in_code || !std::ranges::all_of(scan.view(run), is_word_byte)) return false;
  std::size_t capitals = 0;
  return std::ranges::any_of(scan.view(run), [&](char c) {
    capitals = is_lower(c) ? 0 : capitals + 1;
    return capitals >= 12;
  });
}

// The ids of model providers, Stripe, Windows and Google Docs, and keys that are meant to be
// published.
constexpr std::string_view public_id_prefixes =
    "toolu_ srvtoolu_ agent_msg_ msg_ req_ call_ chatcmpl- resp_ asst_ thread_ run_ file- ses_ "
    "prt_ user_ org_ dpl_ prj_ evt_ cs_test_ cs_live_ price_ pk_live_ pk_test_ sb_publishable_ "
    "xpub npub1 AppX com/document/d/ com/spreadsheets/d/ com/presentation/d/ com/file/d/";

bool is_public_id(std::string_view run) {
  if (contains(run, "secret")) return false;
  if (run.size() == 46 && run.starts_with("Qm")) return true;
  // A number, or an Ethereum address, whose letter case is a checksum.
  const std::string_view last = run.substr(run.rfind('/') + 1);
  const bool is_number =
      last.size() >= 32 && last.starts_with("0x") && std::ranges::all_of(last.substr(2), is_hex);
  const bool is_twilio_id = run.size() == 34 &&
                            starts_with_one_of(run, {"AC", "MG", "SM", "PN", "VA"}) &&
                            std::ranges::all_of(run.substr(2), is_hex);
  const auto is_prefix = [&](std::string_view prefix) { return run.starts_with(prefix); };
  static const auto prefixes = split(public_id_prefixes, ' ');
  return is_number || is_twilio_id || std::ranges::any_of(prefixes, is_prefix);
}

// By their first bytes: PNG, JPEG, GIF, WebP, fonts, PDF, WebAssembly, ELF, source maps, and
// public keys in SSH's and X.509's forms.
bool is_public_file(std::string_view run) {
  const bool is_certificate = run.starts_with("MII") && run.substr(6).starts_with("CC");
  // A Protocol Buffers descriptor starts with its file's name. ".proto" has three encodings.
  const std::string_view start = run.substr(0, lookaround);
  const bool is_descriptor =
      run.starts_with('C') &&
      (contains(start, "LnByb3") || contains(start, "5wcm90") || contains(start, "ucHJvd"));
  return is_certificate || is_descriptor ||
         starts_with_one_of(
             run, {"iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "d09GRg", "d09GMg", "JVBERi0", "AGFzbQ",
                   "f0VMRg", "eyJ2ZXJzaW9uIjoz", "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "MIIBIjANBg",
                   "MIICIjANBg", "MIGfMA0G", "MFkwEwYH", "MCowBQYD"});
}

// ABCDEFGHIJ…, with or without the letters that are easily confused.
bool is_alphabet(std::string_view run) {
  std::size_t steps = 0;
  for (std::size_t at = 1; at < run.size(); ++at) {
    if (run[at] == run[at - 1] + 1) ++steps;
  }
  return 4 * steps >= 3 * run.size();
}

bool is_svg_path(std::string_view run) {
  return run.find_first_not_of("0123456789-MmLlHhVvCcSsQqTtAaZz") == std::string_view::npos;
}

// The base64 of a sentence or a plain address, with no word that is a secret or is about one.
bool is_encoded_prose(std::string_view run) {
  if (run.size() > 4 * lookaround) return false;
  // An encoded "http…" may follow the readable steps of a path.
  const std::size_t slash = run.find("/aHR0c");
  if (slash <= 24 && is_readable(run.substr(0, slash))) run.remove_prefix(slash + 1);
  const auto text = decode_printable(run);
  if (!text) return false;
  if (is_alphabet(*text)) return true;
  const bool is_address = text->starts_with("http://") || text->starts_with("https://");
  const auto words = split(*text, is_address ? '/' : ' ');
  if (is_address) {
    const auto is_generated = [](std::string_view step) {
      return shape_of(step) == Shape::generated;
    };
    return text->find_first_of("=@") == std::string::npos && !has_secret_noun(*text) &&
           std::ranges::none_of(words, is_generated);
  }
  const auto is_plain = [](std::string_view word) {
    // In a sentence, a key is mostly the key to something.
    if (word == "key" || word.size() <= 2) return true;
    return word.find_first_of(":=@") == std::string_view::npos && !has_secret_noun(word) &&
           shape_of(word) < Shape::number && (word.size() < 8 || is_readable(word));
  };
  return words.size() >= 4 && std::ranges::all_of(words, is_plain) && !contains(*text, "key is");
}

// Whether what stands right beside the run shows that anyone may see it.
bool has_public_setting(const Scan& scan, TextRange run) {
  // An image proxy's signature of the encoded address after it, which is "http…".
  if (scan.has(run.end, "=/aHR0c") && contains(scan.view(run), "proxy/")) return true;
  const std::size_t lead = scan.skip_back(run.begin, is_quote_or_escape);
  if (scan.follows_one_of(lead, {"bitcoin:", "?list=", "&list="})) return true;
  // A site proves its owner by publishing these.
  const std::string_view before = scan.view({lead - std::min<std::size_t>(lead, 32), lead});
  return before.ends_with('=') && contains(before, "site-verification");
}

bool has_public_name(const Scan& scan, TextRange run) {
  const auto is_joint = [](char c) { return is_one_of(c, " \"'`\\:=>"); };
  const std::size_t name_end = scan.skip_back(run.begin, is_joint);
  if (scan.view({name_end, run.begin}).find_first_of(":=>") == std::string_view::npos) return false;
  std::string_view name = scan.view({start_of_word(scan, name_end), name_end});
  if (has_word(name, "public pub pubkey publishable")) return !has_word(name, "secret private");
  // A model's reasoning, which only its provider can read.
  if (name == "encrypted_content") return true;
  // The public half of a JSON web key.
  if (is_listed(name, "x y n")) return scan.at(name_end) == '"' || scan.at(name_end) == '\\';
  // Whoever has a session's id has the session.
  if (has_secret_noun(name) || has_word(name, "session sid")) return false;
  return is_listed(
      take_last_word(name),
      "id ids hash sha checksum sum digest integrity etag fingerprint thumbprint cursor "
      "mappings address kid challenge ciphertext signature nonce");
}

}  // namespace

std::optional<std::size_t> end_of_public_data(const Scan& scan, TextRange run) {
  const auto block = std::ranges::upper_bound(scan.public_blocks, run.begin, {}, &TextRange::end);
  if (block != scan.public_blocks.end() && block->begin <= run.begin) {
    return std::max(block->end, run.end);
  }
  if (is_checksum(scan, run)) return run.end;
  // A diff's sign and grep's "-21-" are made of the same characters.
  if (scan.at(run.begin - 1) == '.' && is_base64url(scan.at(run.begin))) {
    const std::size_t word_end = scan.skip(run.begin, is_base64url, 16);
    run.begin = std::max(run.begin, start_of_word(scan, word_end));
  }
  run.begin = scan.skip_one_of(run.begin, {"+", "-"});
  const std::string_view text = scan.view(run);
  if (is_public_file(text)) {
    const bool is_wrapped = text.size() >= shortest_wrapped_line && text.size() <= 80;
    if (is_wrapped && scan.at(run.end) != '%') return end_of_wrapped_data(scan, run.end);
    // In a URL, some of its characters are escaped.
    return scan.skip(run.end, [](char c) { return is_base64(c) || c == '%'; });
  }
  const bool is_public = is_encoded_prose(text) || is_svg_path(text) || is_mangled_symbol(text) ||
                         is_public_id(text) || is_alphabet(text) ||
                         is_identifier_in_code(scan, run) || has_public_setting(scan, run) ||
                         has_public_name(scan, run);
  return is_public ? std::optional(run.end) : std::nullopt;
}

}  // namespace annals::redact
