//go:build linux

package model_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// expectTools checks that the model has the everyday tools, and only the given others.
func (w *world) expectTools(others ...string) {
	w.t.Helper()
	want := append([]string{"read_file", "glob", "grep", "write_file", "edit_file", "bash", "ask_user"}, others...)
	slices.Sort(want)
	if got := slices.Sorted(slices.Values(w.hear().Tools)); !slices.Equal(got, want) {
		w.t.Errorf("the model has %v, want %v", got, want)
	}
}

func TestEachModeHasItsToolsAndPrompt(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.chat().expectTools("enter_plan_mode")
		normal, _, _ := strings.Cut(w.hear().System, "\n")
		w.fail(submit(planOf("Sweep")))
		w.fail(finish("completed", "Nothing."))

		w.use(enter())
		w.answer("enter_plan_mode", rig.Fields{"approved": true})
		w.expectTools("exit_plan_mode")
		rig.Contains(t, w.hear().System, "## Steps")
		rig.Lacks(t, w.hear().System, normal)
		w.fail(enter())
		w.fail(finish("completed", "Nothing."))

		w.begin("Sweep")
		w.expectTools("enter_plan_mode", "finish_step")
		rig.Contains(t, w.hear().System, normal)
		w.fail(submit(planOf("Dust")))
		w.use(finish("completed", "Swept."))
		w.rest()

		w.write("One more thing.")
		w.expectTools("enter_plan_mode")
		w.use(bash("echo x > afterwards"))
		w.allow(false)
		w.rest()
		w.ExpectFile("afterwards", "")
		w.expectLogged("exit_plan_mode", 1)
	})
}

func TestNormalModeAsksBeforeEachWriteAndCommand(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.WriteFile("notes", "rake\n")
		rig.Contains(t, w.chat().succeed(readFile("notes")), "rake")

		w.use(editFile("notes", "rake", "spade"))
		w.answer("approve_tool", rig.Fields{"approved": false, "feedback": "I like the rake."})
		rig.Contains(t, w.hear().Text(), "I like the rake.")
		w.ExpectFile("notes", "rake\n")

		w.use(writeFile("list", "twine\n"))
		rig.Contains(t, w.allow(false), "+twine")
		w.hear()
		rig.Equal(t, w.Has("list"), false)

		w.use(editFile("notes", "rake", "hoe"), bash("echo ran >> runs"))
		rig.Contains(t, w.allow(true), "-rake", "+hoe")
		w.question("approve_tool")
		w.ExpectFile("notes", "hoe\n")
		w.ExpectFile("runs", "")
		rig.Contains(t, w.allow(true), "echo ran")

		// One approval is for one call, even if the provider uses its id again.
		for range 2 {
			again := bash("echo ran >> runs")
			again.ID = "call_0"
			w.use(again)
			w.allow(w.Read("runs") == "ran\n")
			w.hear()
		}
		w.ExpectFile("runs", "ran\nran\n")
	})
}

func TestOnlyTheDiffThatWasShownIsApplied(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic)
	w.WriteFile("notes", "rake\n")
	w.chat().succeed(readFile("notes"))
	for _, meanwhile := range []func(){func() { w.allow(true) }, func() { w.crash() }} {
		w.use(writeFile("notes", "hoe\n"))
		w.question("approve_tool")
		mine := w.Read("notes") + "and my own line\n"
		w.WriteFile("notes", mine)
		meanwhile() // a new runner withdraws the question, whose diff is out of date
		if result := w.results()[0]; !result.Failed {
			t.Errorf("the model was told %q", result.Text)
		}
		w.ExpectFile("notes", mine)
	}
}

func TestBadCallsGetErrorsAndTheRunGoesOn(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.plan()
		rig.Contains(t, w.fail(llmtest.Call("teleport", nil)), "teleport")
		for _, call := range []llm.Call{
			llmtest.Call("read_file", nil),
			llmtest.Call("read_file", `{"file_path": 7}`),
			llmtest.Call("bash", `{"command": "tru`),
			llmtest.Call("bash", `["true"]`),
			llmtest.Call("grep", `{"pattern": "("}`),
			llmtest.Call("ask_user", `{"question": " "}`),
			llmtest.Call("exit_plan_mode", nil),
			llmtest.Call("exit_plan_mode", `{"plan": "Sweep", "options": [{"label": "Approve"}]}`),
			submit(strings.Repeat("word ", 30_000)),
		} {
			w.fail(call)
		}
		w.begin("Sweep")
		w.fail(finish("nearly", "Half swept."))
		w.ExpectSteps("running")
		w.use(finish("completed", "Swept."))
		w.rest()
		w.ExpectSteps("completed")
	})
}

func TestFileToolsStayInTheWorkspace(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	outside := filepath.Join(w.Home, "diary")
	rig.Must(t, os.WriteFile(outside, []byte("private thoughts"), 0o600))
	rig.Must(t, os.Symlink(outside, filepath.Join(w.Work, "link")))
	rig.Must(t, os.Symlink("../home", filepath.Join(w.Work, "door")))
	w.plan().begin("Snoop")
	for _, path := range []string{outside, "../home/diary", "link", "door/diary"} {
		w.fail(readFile(path))
		w.fail(writeFile(path, "mine"))
		w.fail(editFile(path, "private", "public"))
	}
	w.try(llmtest.Call("grep", rig.Fields{"pattern": "priv.te"}))
	rig.Lacks(t, w.hear().Text(), "private thoughts")
	w.ExpectFile("link", "private thoughts")
}

func TestOutputIsBounded(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.WriteFile("long", strings.Repeat("a line of a long file\n", 100_000))
	w.plan()
	for _, call := range []llm.Call{
		readFile("long"), llmtest.Call("grep", rig.Fields{"pattern": "line"}), bash(`printf '\377\0'; cat long`),
	} {
		if text := w.succeed(call); len(text) > 100_000 || !strings.Contains(text, "a line") {
			t.Errorf("%s gave %d bytes, from %.80q", call.Name, len(text), text)
		}
	}
}
