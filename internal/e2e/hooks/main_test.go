//go:build unix

package hooks_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

const plan = "# Add a greeting\n\n1. Write the file\n2. Check the file\n3. Announce it\n"

// terminal plays one conversation of Claude Code, or of Codex within a [codex].
type terminal struct {
	*rig.Machine
	// Person attends to the session of the latest link that the terminal was shown.
	rig.Person
	t      *testing.T
	server *rig.Server
	admin  *rig.Client
	agent  *rig.Client
	// mode is the permission mode that events carry, and uses counts the tools.
	mode string
	uses int

	// command follows `planroom hook`, and is Claude Code's if empty. Every event has the common fields.
	command []string
	common  rig.Fields

	binary string
	// held has a pipe for each hook, which the hook and its watchers hold open.
	held []*os.File
}

func newTerminal(t *testing.T) *terminal {
	t.Helper()
	t.Parallel()
	server := rig.NewMachine(t).Serve()
	c := &terminal{Machine: rig.NewMachine(t), t: t, server: server, admin: server.Admin, mode: "default"}
	c.agent = server.Admin.NewAgent("claude")
	c.Env = append(c.Env, "PLANROOM_SERVER="+server.URL, "PLANROOM_TOKEN="+c.agent.Token)
	return c
}

// impatient is for a test that waits for the hook to give the server up.
func (c *terminal) impatient(patience string) (undo func()) {
	env := c.Env
	c.Env = append(c.Env, "PLANROOM_PATIENCE="+patience)
	return func() { c.Env = env }
}

// hook is one run of the hook.
type hook struct {
	*rig.Process
	t *testing.T
}

func (c *terminal) fire(event string, fields rig.Fields) hook {
	c.t.Helper()
	in := rig.Fields{
		"hook_event_name": event, "session_id": "conversation", "permission_mode": c.mode,
		"cwd": c.Work, "transcript_path": filepath.Join(c.Home, "transcript.jsonl"),
	}
	maps.Copy(in, c.common)
	maps.Copy(in, fields)
	data, err := json.Marshal(in)
	rig.Must(c.t, err)
	if c.binary == "" {
		c.binary = rig.Binary(c.t)
		c.t.Cleanup(c.awaitWatchers)
	}
	held, holder, err := os.Pipe()
	rig.Must(c.t, err)
	defer func() { _ = holder.Close() }()
	c.held = append(c.held, held)
	cmd := exec.Command(c.binary, "hook", "claude")
	if c.command != nil {
		cmd.Args = append(cmd.Args[:2], c.command...)
	}
	cmd.Stdin, cmd.ExtraFiles = bytes.NewReader(data), []*os.File{holder}
	return hook{c.Run(cmd), c.t}
}

// awaitWatchers waits for the end of every hook so far, and of the watchers that
// they detached. A watcher may store the state once more after its hook has ended.
func (c *terminal) awaitWatchers() {
	c.t.Helper()
	for _, held := range c.held {
		c.awaitWatchersOf(held)
		rig.Must(c.t, held.Close())
	}
	c.held = nil
}

func (c *terminal) awaitWatchersOf(held *os.File) {
	c.t.Helper()
	rig.Must(c.t, held.SetReadDeadline(time.Now().Add(rig.Patience)))
	if _, err := io.Copy(io.Discard, held); err != nil {
		c.t.Fatalf("gave up waiting for a watcher to end: %v", err)
	}
}

type reply struct {
	SystemMessage, Decision, Reason string
	Continue                        *bool
	Specific                        struct {
		HookEventName, AdditionalContext, PermissionDecision, PermissionDecisionReason string

		Decision struct {
			Behavior, Message  string
			Interrupt          bool
			UpdatedInput       rig.Fields
			UpdatedPermissions []rig.Fields
		}
	} `json:"hookSpecificOutput"`
}

func (h hook) reply() (r reply) {
	h.t.Helper()
	if status := h.Wait(); status != 0 {
		h.t.Fatalf("the hook exited with %d: %s", status, h.Stderr())
	}
	rig.Must(h.t, json.Unmarshal([]byte(h.Stdout()), &r))
	return r
}

// passes checks that the hook decides nothing, which leaves the person's own rules in force.
func (h hook) passes() reply {
	h.t.Helper()
	r := h.reply()
	if r.Decision != "" || r.Continue != nil || r.Specific.PermissionDecision != "" || r.Specific.Decision.Behavior != "" {
		h.t.Fatalf("the hook answered %s, want no decision", h.Stdout())
	}
	return r
}

func (h hook) denies(why string) {
	h.t.Helper()
	r := h.reply().Specific
	if r.PermissionDecision != "deny" && r.Decision.Behavior != "deny" {
		h.t.Fatalf("the hook answered %s, want a denial", h.Stdout())
	}
	rig.Contains(h.t, r.PermissionDecisionReason+r.Decision.Message, why)
}

func (h hook) halts() {
	h.t.Helper()
	h.denies("cancelled")
	if r := h.reply(); r.Continue == nil || *r.Continue {
		h.t.Fatalf("the hook answered %s, want the turn ended", h.Stdout())
	}
}

func (h hook) instructs(texts ...string) {
	h.t.Helper()
	r := h.reply()
	if r.Decision != "block" {
		h.t.Fatalf("the hook answered %s, want the turn prolonged", h.Stdout())
	}
	rig.Contains(h.t, r.Reason, texts...)
}

func (h hook) failsClosed(why string) {
	h.t.Helper()
	if status := h.Wait(); status != 2 || h.Stdout() != "" {
		h.t.Fatalf("the hook exited with %d and wrote %q, want 2 and nothing", status, h.Stdout())
	}
	rig.Contains(h.t, h.Stderr(), why, "planroom connect ", " --remove")
}

// use returns the fields of a new use of a tool.
func (c *terminal) use(tool string, input rig.Fields) rig.Fields {
	c.uses++
	return rig.Fields{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("toolu_", c.uses)}
}

func with(fields rig.Fields, name string, value any) rig.Fields {
	fields = maps.Clone(fields)
	fields[name] = value
	return fields
}

func (c *terminal) bash(command string) rig.Fields {
	return c.use("Bash", rig.Fields{"command": command})
}

func (c *terminal) exit(text string) rig.Fields {
	return c.use("ExitPlanMode", rig.Fields{"plan": text, "planFilePath": "/plans/plan.md"})
}

func (c *terminal) prompt(text string) reply {
	c.t.Helper()
	return c.fire("UserPromptSubmit", rig.Fields{"prompt": text}).passes()
}

func (c *terminal) before(use rig.Fields) hook { return c.fire("PreToolUse", use) }

func (c *terminal) permission(use rig.Fields) hook {
	use = maps.Clone(use)
	delete(use, "tool_use_id")
	return c.fire("PermissionRequest", use)
}

func (c *terminal) after(use rig.Fields, response any) reply {
	c.t.Helper()
	return c.fire("PostToolUse", with(use, "tool_response", response)).passes()
}

// run takes a tool from start to end, unopposed.
func (c *terminal) run(use rig.Fields) {
	c.t.Helper()
	c.before(use).passes()
	c.after(use, rig.Fields{"stdout": "it ran", "stderr": ""})
}

func (c *terminal) stop(text string) hook {
	return c.fire("Stop", rig.Fields{"last_assistant_message": text, "stop_hook_active": true})
}

// locate takes the session from the link that the terminal was shown.
func (c *terminal) locate(shown string) {
	c.t.Helper()
	_, rest, found := strings.Cut(shown, c.server.URL+"/sessions/")
	if !found {
		c.t.Fatalf("the terminal was shown %q, with no link", shown)
	}
	c.Person = c.admin.In(strings.Fields(rest)[0])
}

func (c *terminal) startPlanning() *terminal {
	c.t.Helper()
	c.mode = "plan"
	c.locate(c.prompt("Add a greeting").SystemMessage)
	return c
}

// approve takes a plan through review and out of Plan Mode. It returns the
// text that Claude Code was given, and what the model was told.
func (c *terminal) approve(text string, answer rig.Fields) (given any, told string) {
	c.t.Helper()
	use := c.exit(text)
	waiting := c.before(use)
	c.Answer("exit_plan_mode", with(answer, "approved", true))
	waiting.passes()
	decision := c.permission(use).reply().Specific.Decision
	if decision.Behavior != "allow" || len(decision.UpdatedPermissions) != 1 {
		c.t.Fatalf("the approved plan got %+v", decision)
	}
	c.mode, given = fmt.Sprint(decision.UpdatedPermissions[0]["mode"]), decision.UpdatedInput["plan"]
	return given, c.after(use, rig.Fields{"plan": given}).Specific.AdditionalContext
}

// inStepOne returns a conversation whose model has just been handed the first step.
func inStepOne(t *testing.T, execution string) *terminal {
	t.Helper()
	c := newTerminal(t).startPlanning()
	c.approve(plan, rig.Fields{"execution": execution})
	stop := c.stop("Ready.")
	if execution == "manual" {
		c.Choose("execute")
	}
	stop.instructs("step 1")
	return c
}

func (c *terminal) awaitNoCard() {
	c.t.Helper()
	rig.Eventually(c.t, "the card to go", func() bool { return len(c.Now().Pending) == 0 })
}

func (c *terminal) lastFact() planmode.Fact {
	c.t.Helper()
	facts := c.Facts()
	if len(facts) == 0 {
		c.t.Fatal("no plan is on record")
	}
	return facts[len(facts)-1]
}

// transcribe adds a line with one block, and any other fields, to Claude Code's transcript.
func (c *terminal) transcribe(role string, block rig.Fields, others ...rig.Fields) {
	c.t.Helper()
	line := rig.Fields{"type": role, "message": rig.Fields{"content": []any{block}}}
	for _, fields := range others {
		maps.Copy(line, fields)
	}
	c.appendLine("transcript.jsonl", line)
}

func (c *terminal) appendLine(name string, line rig.Fields) {
	c.t.Helper()
	file, err := os.OpenFile(filepath.Join(c.Home, name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	rig.Must(c.t, err)
	rig.Must(c.t, json.NewEncoder(file).Encode(line))
	rig.Must(c.t, file.Close())
}

// kept returns the files with the given name that the hook keeps.
func (c *terminal) kept(name string) (paths []string) {
	c.t.Helper()
	rig.Must(c.t, filepath.WalkDir(c.Root, func(path string, _ os.DirEntry, _ error) error {
		if filepath.Base(path) == name {
			paths = append(paths, path)
		}
		return nil
	}))
	return paths
}
