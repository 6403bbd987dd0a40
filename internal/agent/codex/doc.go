// Package codex is what Codex does its own way, among the agents that package
// terminal serves. Its Plan mode is only a prompt, a plan is part of the reply that
// ends a turn, and only the person at the terminal can switch the mode.
//
// So its edits are refused here while it plans, though its commands run. The plan waits for review
// in the hook at the end of the turn, and after approval the person must answer Codex's own
// "Implement this plan?". A reviewer's question prolongs the turn, and the model's reply is the
// answer. In a step, a request for permission is asked on the page alone.
//
// Some things are beyond its hooks:
//
//   - Codex skips hooks that the person has not trusted, and `codex exec` does so without a word.
//   - What the model types into a shell that it left open (write_stdin) reaches no hook, so it
//     cannot be refused between steps or after Cancel.
//   - No hook can end a turn, so after Cancel each tool is refused until the person writes again.
//     Closing the terminal does not end it either, since it runs in Codex's daemon.
//   - Codex reports neither a tool that fails to start nor a turn that the provider fails. So a
//     command that the person's own rules forbid does not fail its step, and after a failed turn
//     the step stays open until they write.
package codex
