// One script starts both the served page and a shared file, which holds its own data.
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";

import { App } from "./app/App";
import { SharedFile, type SharedAnswers } from "./app/SharedFile";

// The server is on this machine, so being offline is no reason to wait, and a refusal is final.
const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});
const data = document.getElementById("data")?.textContent;

createRoot(document.getElementById("page") ?? document.body).render(
  <QueryClientProvider client={queries}>
    {data ? <SharedFile answers={JSON.parse(data) as SharedAnswers} /> : <App />}
  </QueryClientProvider>,
);
