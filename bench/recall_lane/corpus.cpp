#include "recall_lane/corpus.hpp"

#include "base/text.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t terms_in_all = 60'000;
constexpr std::size_t names_a_subject = 400;
constexpr std::size_t paths_a_subject = 60;

// In these, %t is a term, %v a name, %T a type, %p a path, %n a number, %h a hash and %w a small
// word.
const std::vector<std::string_view>& code_lines() {
  static const std::vector<std::string_view> lines{
      "  const %v = await %v.%v(%v, %v);",
      "  }",
      "",
      "    return %v;",
      "  if (!%v || %v.length === %n) {",
      "    throw new %T(`%t %w %t: ${%v}`);",
      "  // %t %w %t %t %w %w %t.",
      "}",
      "    %v: %v.%t,",
      "export function %v(%v: %T, %t: string): Promise<%T> {",
      "import { %T, %v } from \"%p\";",
      "        self.%v = %v.get(\"%t\", %n)",
      "    def %v(self, %v, %t=None):",
      "    for %t in %v:",
      "    expect(%v.%t).toEqual(%n);",
      "  it(\"%t %w %t %w %t\", async () => {",
      "  });",
      "\tif err := %v(ctx, %v); err != nil {",
      "\t\treturn nil, fmt.Errorf(\"%t %t: \", err)",
      "  std::vector<%T> %v = %v(%t);",
      R"(  "%t-%t": "^%n.%n.0",)",
      "class %T(%T):"};
  return lines;
}

const std::vector<std::string_view>& output_lines() {
  static const std::vector<std::string_view> lines{
      " PASS  %p (%n ms)",
      "    \u2713 %t %w %t %w %t (%n ms)",
      "%p:%n:  const %v = %v(%v);",
      "[%n/%n] Compiling %p",
      "%p:%n:%n: warning: unused variable '%v'",
      "    at %T.%v (%p:%n:%n)",
      "%p(%n,%n): error TS%n: Property '%v' does not exist on type '%T'.",
      "-rw-r--r-- 1 dev dev %n Mar %n 10:%n %p",
      "\x1B[32mINFO\x1B[0m %t %t id=%h took=%nms",
      "%h %t %w %t %t",
      " %p | %n +++--",
      "Tests: %n passed, %n total"};
  return lines;
}

const std::vector<std::string_view>& sentences() {
  static const std::vector<std::string_view> lines{"The %t %w %t %w %w %t %t, %w %w %t %w %t.",
                                                   "I will %t %w %t %w `%v` %w %t %w.",
                                                   "%T %w %t %w %w %t %t.",
                                                   "This %t %w %w %t %w %p %w %t %t %w.",
                                                   "Now %w %t %t %w %w %t %w %t %t?",
                                                   "- **%t**: %t %w %t %w %n %t"};
  return lines;
}

const std::vector<std::string_view>& small_words() {
  static const std::vector<std::string_view> words = split(
      "the to a and of is in that it for with not on this be as we when so but are if from will "
      "should "
      "now can by all which has no then only each still already because after before does was "
      "there",
      ' ');
  return words;
}

std::string capitalised(std::string_view word) {
  return static_cast<char>(word.front() - 'a' + 'A') + std::string(word.substr(1));
}

}  // namespace

const std::vector<std::string_view>& Corpus::everyday_terms() {
  static const std::vector<std::string_view> terms = split(
      "file test error value name type data result check config user request list path state line "
      "function "
      "update string key index change response item run call build event message module option set "
      "client "
      "server field context handler method object create read write count status table query cache "
      "version "
      "output input source node model order task session service package format parse load start "
      "buffer "
      "stream record schema route view render log time size limit default fix missing failed "
      "running added "
      "removed returns expected invalid column header body filter process thread queue worker "
      "retry timeout "
      "connection pool lock commit branch merge deploy release migration transaction account "
      "payment invoice "
      "upload image layout button dialog theme locale metric trace alert socket packet cursor "
      "batch shard "
      "replica snapshot backup restore signal driver plugin adapter factory registry scheduler "
      "validator "
      "encoder decoder compiler linker bundle manifest fixture mock coverage benchmark profile "
      "memory leak "
      "overflow deadlock race latency throughput throttle webhook callback promise iterator "
      "template macro "
      "pointer checksum certificate proxy gateway cluster container volume pipeline artifact "
      "dashboard "
      "checkout basket coupon shipping refund ledger currency timezone calendar reminder thumbnail "
      "sitemap",
      ' ');
  return terms;
}

Corpus::Corpus(Random& random)
    : random_(&random), terms_(everyday_terms().begin(), everyday_terms().end()) {
  const std::vector<std::string_view> onsets =
      split("b c d f g l m n p r s t v br cl dr fl gr pl pr sh sp st tr", ' ');
  const std::vector<std::string_view> vowels = split("a e i o u e a ea io ou", ' ');
  const std::vector<std::string_view> endings =
      split(",,,s,r,n,t,ng,ted,ter,tion,ment,ble,ly,ck,nd", ',');
  Random spelling(1);  // Every history is in one language.
  while (terms_.size() < terms_in_all) {
    std::string& word = terms_.emplace_back();
    for (std::size_t left = spelling.between(1, terms_.size() < 1000 ? 2 : 3); left > 0; --left) {
      word += spelling.pick(onsets);
      word += spelling.pick(vowels);
    }
    word += spelling.pick(endings);
  }
  change_subject();
}

std::string_view Corpus::term() { return terms_[random_->rank_below(terms_.size())]; }

std::string Corpus::new_name() {
  std::string name(term());
  const bool is_snake_case = random_->chance(0.4);
  for (std::size_t left = random_->below(3); left > 0; --left) {
    name += is_snake_case ? "_" + std::string(term()) : capitalised(term());
  }
  return name;
}

std::string Corpus::new_path() {
  static const std::vector<std::string_view> extensions{".ts",      ".ts",  ".py",  ".go",
                                                        ".test.ts", ".cpp", ".json"};
  std::string path = "src/" + std::string(term());
  path += "/" + new_name();
  return path.append(random_->pick(extensions));
}

void Corpus::change_subject() {
  names_.resize(names_a_subject);
  paths_.resize(paths_a_subject);
  for (std::string& name : names_) name = new_name();
  for (std::string& path : paths_) path = new_path();
}

std::string Corpus::path() { return paths_[random_->rank_below(paths_.size())]; }

void Corpus::expand(char placeholder, std::string& text) {
  const auto name = [this]() -> const std::string& {
    return names_[random_->rank_below(names_.size())];
  };
  if (placeholder == 't') text += term();
  if (placeholder == 'v') text += name();
  if (placeholder == 'T') text += capitalised(name());
  if (placeholder == 'p') text += path();
  if (placeholder == 'n') text += std::to_string(random_->rank_below(3000));
  if (placeholder == 'h') text += random_->characters(hex_digits, 8);
  if (placeholder == 'w') text += small_words()[random_->rank_below(small_words().size())];
}

std::string Corpus::from_templates(const std::vector<std::string_view>& lines, std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) {
    const std::string_view line = lines[random_->rank_below(lines.size())];
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '%') {
        expand(line[++i], text);
      } else {
        text += line[i];
      }
    }
    text += '\n';
  }
  return text;
}

std::string Corpus::prose(std::size_t bytes) { return from_templates(sentences(), bytes); }

std::string Corpus::code(std::size_t bytes) { return from_templates(code_lines(), bytes); }

std::string Corpus::build_output(std::size_t bytes) {
  return from_templates(output_lines(), bytes);
}

std::string Corpus::command() {
  return from_templates(
      {"npm test -- %p", "grep -rn \"%v\" src", "git diff %h -- %p", "make %t", "ls -la %p"}, 1);
}

std::string Corpus::chinese(std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) {
    // Words of two characters from the main block of ideographs, as UTF-8.
    const std::size_t word = random_->rank_below(8000);
    for (const std::size_t code : {0x4E00 + word * 7 % 2500, 0x4E00 + word * 13 % 3001}) {
      text += {static_cast<char>(0xE0 | code >> 12), static_cast<char>(0x80 | (code >> 6 & 0x3F)),
               static_cast<char>(0x80 | (code & 0x3F))};
    }
    if (random_->chance(0.15)) text += random_->chance(0.3) ? term() : "，";
  }
  return text;
}

}  // namespace annals::bench
