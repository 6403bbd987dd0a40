// Package agent holds no code. The packages below it are all of Planroom that runs on the machine
// which has the code: they drive an agent, hand it one approved step at a time, and report what
// each step changed. They reach the server only through its public API, and none of them decides
// whether work may start. The server does, from a person's recorded decision.
//
// # The ways in
//
// In the first three, Planroom starts the agent, and a runner holds a lease for it. In the others,
// a person's own program starts Planroom.
//
//	package    the agent                  started by               what Planroom can refuse
//	runbook    a plan's shell blocks      up, agent, review --run  everything
//	model      a language model           --model                  every tool call
//	acp        another program            --acp                    what that program asks about
//	terminal   Claude Code or Codex       their hooks              tool calls that reach a hook
//	mcp        the model of an MCP host   that host                nothing; the model is asked to wait
//	review     whoever wrote the file     planroom review          nothing; it only gets a verdict
//
// # How the packages fit
//
// Each row builds on those below it.
//
//	runbook  model  acp  review    claude  codex  mcp    what differs between agents
//	runner                         terminal              holding a session: by a lease, or by files
//	step                                                 one attempt at a step, for every agent
//	client  workspace  shell                             the server, git, and processes
//
// The model agent also has llm for its providers, tools for what it can do, and sandbox to confine
// its commands. All agents share prompt, for the words that a model is given; show, which cuts text
// to what a page or a terminal takes; and fspath, which says where a path leads. Packages
// credentials, settings and doctor set a machine up and check it.
//
// # Where a step goes
//
// Every agent asks with the call next_step, which the server answers once people let a step run.
// The agent then works between the two halves of a step.Tracker:
//
//	next_step -> Begin: first check, snapshot
//	          -> the agent works
//	          -> End: snapshot, check, POST /evidence, finish_step
//
// The agent says only what it saw, as a step.Outcome. One policy in package step turns that and the
// check's result into completed or failed. If a Cancel, another runner's claim or a crash comes
// before End, Recover takes the second snapshot and sends the evidence.
//
// # Where its diff goes
//
// The workspace package compares the two snapshots, so the diff holds whatever any tool or command
// did, and no model has a say in it. It withholds the content of files that are binary, large or
// look secret. The tracker fits the rest into one request, and sends it. The server marks each file
// as named by the plan or not, and joins the attempt's hunks to those of its step and its plan. It
// works from hunks and not from whole files, so what changed outside any step enters a patch only as context.
//
// The same comparison leaves a trail on this machine: every changed path, before and after. An undo
// is carried out from that trail, and never from the server's diff.
package agent
