// Markdown from a log. HTML in it stays text, no image is fetched, and only web links can be followed.
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

import { Code, withoutTerminalCodes } from "./Code";
import { faithful } from "./faithful";
import { Fallible } from "./Fallible";

// Parsing more would keep the page from answering. It is then shown as it was written.
const maxCharacters = 50_000;

const components: Components = {
  a: ({ href = "", children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      <span>
        {children} {href && children !== href.replace(/^mailto:/, "") && <code>{href}</code>}
      </span>
    ),
  img: ({ alt, src }) => <span className="dim">[image: {[alt, src].filter(Boolean).join(", ")}]</span>,
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const [className = ""] = code.properties.className ?? [];
    return <Code text={text} language={className.replace("language-", "").toLowerCase()} />;
  },
};

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const asWritten = <Code text={text} />;
  if (text.length > maxCharacters) return asWritten;
  return (
    <Fallible otherwise={asWritten}>
      <div className="markdown">
        <ReactMarkdown
          remarkPlugins={[[remarkGfm, { singleTilde: false }], faithful]}
          components={components}
        >
          {withoutTerminalCodes(text)}
        </ReactMarkdown>
      </div>
    </Fallible>
  );
});
