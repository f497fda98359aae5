// A model on loopback that makes the given tool calls, then replies or answers 429.

export const WORKING = "Writing the greeting now.";
export const REPLY = "Added hello.txt. Next step: write the test.";
export const LIMIT = "Rate limit reached";

const events = (list) =>
  new Response(
    list.map((event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${
        typeof event === "string" ? event : JSON.stringify(event)
      }\n\n`
    ).join(""),
    {
      headers: { "content-type": "text/event-stream" },
    },
  );

const anthropic = ({ text, call, id }) => {
  const blocks = [
    [{ type: "text", text: "" }, { type: "text_delta", text }],
    ...call
      ? [[{ type: "tool_use", id, name: call.name, input: {} }, {
        type: "input_json_delta",
        partial_json: JSON.stringify(call.input),
      }]]
      : [],
  ];
  const usage = { input_tokens: 10, output_tokens: 5 };
  return events([
    {
      type: "message_start",
      message: {
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        model: "mock",
        content: [],
        usage,
      },
    },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
};

const responses = ({ text, call, id }) => {
  const items = [{
    type: "message",
    id: `msg_${id}`,
    role: "assistant",
    content: [{ type: "output_text", text }],
  }];
  if (typeof call?.input === "string") {
    items.push({ type: "custom_tool_call", call_id: id, ...call });
  } else if (call) {
    items.push({
      type: "function_call",
      call_id: id,
      name: call.name,
      arguments: JSON.stringify(call.input),
    });
  }
  return events([
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } },
    },
  ]);
};

const chat = ({ text, call, id }) => {
  const chunk = (choice) => ({
    id,
    object: "chat.completion.chunk",
    created: 1,
    model: "mock",
    choices: [{ index: 0, ...choice }],
  });
  const tool_calls = call &&
    [{
      index: 0,
      id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    }];
  return events([
    chunk({ delta: { role: "assistant", content: text } }),
    ...call ? [chunk({ delta: { tool_calls } })] : [],
    {
      ...chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }),
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    },
    "[DONE]",
  ]);
};

const google = ({ text, call }) => {
  const parts = [
    { text },
    ...call ? [{ functionCall: { name: call.name, args: call.input } }] : [],
  ];
  return events([{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }]);
};

const quota = {
  "@type": "type.googleapis.com/google.rpc.QuotaFailure",
  violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }],
};
const PROTOCOLS = [
  [/\/messages$/, anthropic, { type: "rate_limit_error" }],
  [/\/responses$/, responses, { type: "usage_limit_reached" }],
  [/\/chat\/completions$/, chat, { type: "rate_limit_exceeded", code: "rate_limit_exceeded" }],
  [/:streamGenerateContent$/, google, {
    code: 429,
    status: "RESOURCE_EXHAUSTED",
    details: [quota],
  }],
];

/** Starts the model. `pending` has the calls yet to be made, `requests` what it was sent. */
export function startModel({ calls = [], limited = false }) {
  const pending = [...calls];
  const model = { limited, pending, requests: [] };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const body = await request.text();
    const [, answer, error] = PROTOCOLS.find(([path]) =>
      path.test(new URL(request.url).pathname)
    ) ?? [];
    if (!answer) return new Response(null, { status: 404 });
    // Titles and summaries are asked for without the editing tools, but for Grok's dashboard line.
    const canEdit = /"name":"(Write|write|write_file|create|apply_patch)"/.test(body);
    if (!canEdit || body.includes("ultra-short dashboard line")) {
      return answer({
        text: "Title",
        id: "side",
      });
    }
    const id = `call_${model.requests.push(body)}`;
    const call = pending.shift();
    if (call || !model.limited) return answer({ text: call ? WORKING : REPLY, call, id });
    return Response.json({ type: "error", error: { ...error, message: LIMIT } }, {
      status: 429,
      headers: { "retry-after-ms": "50", "retry-after": "0" },
    });
  });
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  });
}
