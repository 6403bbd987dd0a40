// Package agents tests the commands on an agent's side, such as `planroom agent`, `review` and
// `login`, as real processes against a real server. Runbook carries out the steps, so no model is
// needed.
package agents
