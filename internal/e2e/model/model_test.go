//go:build linux

package model_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// exchange is a request that waits for the test's reply.
type exchange struct {
	llmtest.Request
	reply chan llmtest.Reply
}

func (w *world) script(r llmtest.Request) llmtest.Reply {
	e := exchange{Request: r, reply: make(chan llmtest.Reply, 1)}
	w.requests <- e
	select {
	case reply := <-e.reply:
		return reply
	case <-w.t.Context().Done():
		return llmtest.Say("The test is over.")
	}
}

// isAsked reports whether a request waits.
func (w *world) isAsked() bool {
	if w.asked == nil {
		select {
		case e := <-w.requests:
			w.asked = &e
		default:
		}
	}
	return w.asked != nil
}

// forget drops the requests of a client that has gone.
func (w *world) forget() {
	for w.isAsked() {
		w.asked = nil
	}
}

// hear waits for a request, and returns it until it has been replied to.
func (w *world) hear() llmtest.Request {
	w.t.Helper()
	rig.Eventually(w.t, "a request to the model", func() bool {
		if w.asked == nil {
			select {
			case e := <-w.requests:
				w.asked = &e
			case <-time.After(time.Second): // and then see whether one can still come
			}
		}
		if !w.isAsked() && !w.Now().Turn.Open() {
			w.t.Fatal("the turn ended, and the model was not asked")
		}
		return w.isAsked()
	})
	return w.asked.Request
}

func (w *world) reply(r llmtest.Reply) {
	w.t.Helper()
	w.hear()
	w.asked.reply <- r
	w.asked = nil
}

func (w *world) use(calls ...llm.Call) {
	w.t.Helper()
	w.reply(llmtest.Reply{Calls: calls})
}

// results returns what the model is told of its latest calls.
func (w *world) results() []llm.Result {
	w.t.Helper()
	for _, m := range slices.Backward(w.hear().Messages) {
		if len(m.Results) > 0 {
			return m.Results
		}
	}
	w.t.Fatal("the request holds no results")
	return nil
}

// try makes a call that needs nobody's answer, and returns its result.
func (w *world) try(call llm.Call) llm.Result {
	w.t.Helper()
	w.use(call)
	return w.results()[0]
}

func (w *world) succeed(call llm.Call) string {
	w.t.Helper()
	result := w.try(call)
	if result.Failed {
		w.t.Errorf("%s %s failed: %s", call.Name, call.Input, result.Text)
	}
	return result.Text
}

func (w *world) fail(call llm.Call) string {
	w.t.Helper()
	result := w.try(call)
	if !result.Failed {
		w.t.Errorf("%s %s did not fail: %s", call.Name, call.Input, result.Text)
	}
	return result.Text
}

// planFile returns the path that the planning model was given for its plan.
func (w *world) planFile() string {
	w.t.Helper()
	r := w.hear()
	path := regexp.MustCompile(regexp.QuoteMeta(w.Root) + `/[\w./-]*plan[\w./-]*\.md`).FindString(r.System + r.Text())
	if path == "" {
		w.t.Fatalf("the model is told of no plan file:\n%s", r.System)
	}
	return path
}

func bash(command string) llm.Call { return llmtest.Call("bash", rig.Fields{"command": command}) }

func readFile(path string) llm.Call { return llmtest.Call("read_file", rig.Fields{"file_path": path}) }

func writeFile(path, content string) llm.Call {
	return llmtest.Call("write_file", rig.Fields{"file_path": path, "content": content})
}

func editFile(path, old, replacement string) llm.Call {
	return llmtest.Call("edit_file", rig.Fields{"file_path": path, "old_string": old, "new_string": replacement})
}

func askUser() llm.Call { return llmtest.Call("ask_user", rig.Fields{"question": "Which colour?"}) }

func enter() llm.Call {
	return llmtest.Call("enter_plan_mode", rig.Fields{"reason": "It is a large change."})
}

func submit(plan string) llm.Call { return llmtest.Call("exit_plan_mode", rig.Fields{"plan": plan}) }

func finish(status, summary string) llm.Call {
	return llmtest.Call("finish_step", rig.Fields{"status": status, "summary": summary})
}

func planOf(steps ...string) string {
	var plan strings.Builder
	plan.WriteString("# A test plan\n\n## Steps\n")
	for i, step := range steps {
		fmt.Fprintf(&plan, "\n%d. %s", i+1, step)
	}
	return plan.String()
}
