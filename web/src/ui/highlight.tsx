// Syntax highlighting, as elements: no HTML is ever made from a log's text.
import bash from "highlight.js/lib/languages/bash";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import markdown from "highlight.js/lib/languages/markdown";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import swift from "highlight.js/lib/languages/swift";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";
import type { ReactNode } from "react";

// Past this, highlighting would keep the page from answering.
const maxCharacters = 200_000;

const lowlight = createLowlight({
  ...{ bash, cpp, csharp, css, diff, go, ini, java, javascript, json, kotlin },
  ...{ markdown, php, python, ruby, rust, sql, swift, typescript, xml, yaml },
});
lowlight.registerAlias({ cpp: ["c"], bash: ["shell", "console"], xml: ["vue", "svelte"], css: ["scss"] });

type Tree = ReturnType<typeof lowlight.highlight>["children"];

/** The highlighter knows languages by their files' endings too. */
export const languageOf = (path: string) => path.slice(path.lastIndexOf(".") + 1).toLowerCase();

/** One for each line of `text`. A token that spans lines is split. */
export function highlightedLines(text: string, language: string): ReactNode[] {
  if (text.length > maxCharacters || !lowlight.registered(language)) return text.split("\n");
  const lines: ReactNode[][] = [[]];
  function add(tree: Tree, className?: string) {
    for (const node of tree) {
      if (node.type === "element") add(node.children, (node.properties.className as string[]).join(" "));
      if (node.type !== "text") continue;
      node.value.split("\n").forEach((piece, at) => {
        if (at > 0) lines.push([]);
        const line = lines[lines.length - 1];
        line.push(
          className ? (
            <span key={line.length} className={className}>
              {piece}
            </span>
          ) : (
            piece
          ),
        );
      });
    }
  }
  add(lowlight.highlight(language, text).children);
  return lines;
}
