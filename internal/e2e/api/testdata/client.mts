// Takes a plan from review to its end, as both the agent and the person, with no cast.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];
declare const process: { argv: string[] };

const [baseUrl, agentToken, personToken] = process.argv.slice(2);
const as = (token: string) => createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
const [agent, person] = [as(agentToken), as(personToken)];

async function ok<T>(request: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const { id } = await ok(agent.POST("/api/v1/sessions", { body: { title: "Generated", plan_mode: true } }));
const params = { path: { id } };
const call = (body: Schemas["NewCall"]) => ok(agent.POST("/api/v1/sessions/{id}/calls", { params, body }));
const respond = (body: Schemas["Response"]) => ok(person.POST("/api/v1/sessions/{id}/responses", { params, body }));
const ref = (tool_call_id: string) => ({ session_id: id, tool_call_id });

await call({ name: "exit_plan_mode", tool_call_id: "review", arguments: { plan: "# Report\n\n1. Total\n2. Write\n" } });
await respond({ name: "exit_plan_mode_response", payload: { ...ref("review"), approved: true, execution: "manual" } });

for (let n = 1; ; n++) {
  let order = await call({ name: "next_step", tool_call_id: `next-${n}` });
  if (order.state === "pending") {
    order = await respond({ name: "confirm_step_response", payload: { ...ref(`next-${n}`), action: "execute_auto" } });
  }
  if (order.result?.action !== "execute" || !order.result.step) break;

  const input = { command: "make" };
  const request = await call({ name: "approve_tool", tool_call_id: `tool-${n}`, arguments: { tool: "sh", input } });
  if (request.state === "pending") {
    await respond({
      name: "approve_tool_response",
      payload: { ...ref(`tool-${n}`), approved: true, allow: "command" },
    });
  }
  const items: Schemas["ActivityItem"][] = [{ name: "step_output", payload: { text: "made\n" } }];
  await ok(agent.POST("/api/v1/sessions/{id}/activity", { params, body: { id: `output-${n}`, items } }));
  const step = order.result.step.number;
  await call({ name: "finish_step", tool_call_id: `finish-${n}`, arguments: { step, status: "completed" } });
}

for (const event of (await ok(person.GET("/api/v1/sessions/{id}/transcript", { params }))).events) {
  if (event.name === "exit_plan_mode") {
    const prompt: Schemas["ExitPrompt"] = event.payload;
    console.log(`${event.seq > 0 && event.actor.kind} proposed ${prompt.steps.map((step) => step.title).join(", ")}`);
  } else if (event.name === "tool_allowed") {
    console.log(`${event.payload.allowance.command} was not asked about again`);
  }
}
const { plans } = await ok(person.GET("/api/v1/sessions/{id}/transcript/plan", { params }));
const { plan } = await ok(person.GET("/api/v1/sessions/{id}", { params }));
console.log(plans[0].source, plans[0].review.state, plan?.status);

// Every event has its payload, so no reader need test for one.
export const payloadOf = (event: Schemas["Event"]): object => (event.name === "provider_state" ? {} : event.payload);

// The types must also refuse what the server would. This is never run.
export function mistakes(frame: Schemas["SessionFrame"]) {
  // @ts-expect-error: there is no such execution
  respond({ name: "exit_plan_mode_response", payload: { ...ref("x"), approved: true, execution: "fast" } });
  // @ts-expect-error: there is no such action
  respond({ name: "confirm_step_response", payload: { ...ref("x"), action: "run" } });
  // @ts-expect-error: these are another call's arguments
  call({ name: "exit_plan_mode", tool_call_id: "x", arguments: { reason: "Risky" } });
  // @ts-expect-error: a message has no steps
  return frame.type === "events" && frame.events.map((event) => event.name === "user_message" && event.payload.steps);
}
