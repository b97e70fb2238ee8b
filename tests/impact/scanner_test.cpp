#include <gmock/gmock.h>

#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/summary.hpp"

namespace annals::impact {
namespace {

// Without guesses. A warning is "!", and a link that is not an import has its number in front.
std::string references_in(std::string_view path, std::string_view source) {
  std::vector<std::string> found;
  for (const auto& [link, text, line] : scan(path, source)) {
    constexpr std::array labels{"",      "type:", "maybe:",  "located:", "mock:", "jsx:",
                                "glob:", "file:", "script:", "url:",     "tail:"};
    if (link < Link::mention || link >= Link::hidden_code)
      found.push_back(link >= Link::hidden_code ? "!"
                                                : labels.at(static_cast<std::size_t>(link)) + text);
  }
  return join(found, " ");
}

TEST(Scanner, FindsEachFormOfImportAndNothingThatOnlyLooksLikeOne) {
  for (const auto& [path, source, expected] :
       std::vector<std::tuple<const char*, const char*, const char*>>{
           {"a.ts",
            "import a, {type B} from 'a'; import type C from 'c'; import type from 'd'; export * "
            "as e from 'e'",
            "a type:c d e"},
           {"a.ts",
            "export type {A} from 'a'; import type b = require('b'); import c = require('c'); let "
            "d: typeof import('d')",
            "type:a type:b c type:d"},
           {"a.js",
            "// import 'a'\n/* require('b') */ x = \"import 'c'\"; y = `${require('d')} import "
            "'e'`; o.require('f')",
            "d"},
           {"a.js", "x = /['`]/.test(y) / 2; if (x) /\"/.exec(z); i++ / 2; import('a'); 1 / 2",
            "a"},
           {"a.jsx", "x = <p title='\\'>it's ` /* {require('a')}<br/></p>; import 'b'", "a b jsx:"},
           {"a.tsx",
            "/** @jsxImportSource ui */ const f = <T,>(a: T) => <A<T> b={1}/>; type G = <T>(a: T) "
            "=> T; import 'a'",
            "a jsx:ui"},
           {"a.js",
            "import\u2003'a'; await\u202Fimport('b'); import\u1680'c'; import\u205F'd'; // "
            "\u2028import 'e'; // \u2029import 'f'; // \u2026\u2003import 'g'",
            "a b c d e f"},
           {"a.ts", "const a = <T>b! / 2; import 'a'; c / 3", "a"},
           {"a.js", "import(name); require('a' + b); eval(c); import(`./l/${d}.js`)",
            "! ! ! glob:./l/**{,.*,/**}"},
           {"a.js",
            "const load = createRequire(import.meta.url); load('a'); require.resolve('b'); "
            "vi.mock(import('c'))",
            "a located:b mock:c c"},
           {"t/a.js",
            "import fs from 'fs'; const p = path.join(__dirname, 'd', 'x'); fs.readFileSync(p); "
            "fs.readFileSync(q)",
            "fs file:/t/./d/x !"},
           {"a.js",
            "import fs from 'fs'; const p = 'x'; function read(p) { return fs.readFileSync(p) }",
            "fs !"},
           {"a.js",
            "import {readFile as r} from 'fs'; import {exec} from 'child_process'; /a/.exec(b); "
            "exec('node x.js')",
            "fs child_process ! script:x.js"},
           {"a.js", "import 'a'; x = `never ends", "a !"},
           {"a.vue",
            "<template>it's</template><script generic=\"T extends A<B>\">import "
            "'a'</script><script>import 'b'</script>",
            "a b"},
           {"a.py",
            "import a.b as c, d\nfrom ..e import (f,\n g as h)\nif x: from . import i\n'''\nimport "
            "j\n'''\nyield from k",
            "a.b d ..e maybe:..e.f maybe:..e.g . maybe:.i"},
           {"a.py", "x = f'{y['k']:>{w}} {{ {import_module(z)}'\nimport a\npytest_plugins = ['p']",
            "! a p"},
           {"a.py",
            "D = Path(__file__).parent / 'd'\n(D / 'x.txt').read_text()\nopen(name)\nopen(name, "
            "'w')",
            "tail:x.txt !"}}) {
    EXPECT_EQ(references_in(path, source), expected) << source;
  }
}

TEST(Scanner, DeepOrEndlessInputEndsInAWarning) {
  for (const std::string piece : {"`${", "(<a>{", "(", "x=<a ", "f'{", "(/["}) {
    std::string source;
    for (int left = 100'000; left > 0; --left) source += piece;
    EXPECT_EQ(references_in(piece == "f'{" ? "a.py" : "a.jsx", source), "!") << piece;
  }
}

TEST(Glob, MatchesAsTheRunnersDo) {
  for (const auto& [glob, path, matches] : std::vector<std::tuple<const char*, const char*, bool>>{
           {"**/*.(spec|test).ts?(x)", "a/b.test.tsx", true},
           {"**/*.{a,b}", "x.b", true},
           {"*.js", "a/b.js", false},
           {"**/+([a-z]).server.js", "a/b1.server.js", false},
           {"?(*.)+(spec|test).[jt]s", "é.spec.ts", true},
           {"\\[id\\]/*", "[id]/a", true}}) {
    EXPECT_EQ(compile_glob(glob).find(path).has_value(), matches) << glob;
  }
}

}  // namespace
}  // namespace annals::impact
