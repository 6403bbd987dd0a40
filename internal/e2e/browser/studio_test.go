package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// studio is `planroom up --model` in a small project, and a signed-in tab.
type studio struct {
	*tab
	browser *chromium
	machine *rig.Machine
	server  *rig.Server
	model   *llmtest.Server
}

func newStudio(t *testing.T, format llmtest.Format, replies ...llmtest.Reply) *studio {
	t.Helper()
	s := &studio{browser: launch(t), machine: rig.NewMachine(t)}
	s.start(t, format, replies...)
	return s
}

func (s *studio) start(t *testing.T, format llmtest.Format, replies ...llmtest.Reply) {
	t.Helper()
	s.model = llmtest.Start(t, format, llmtest.Sequence(replies...))
	s.machine.Env = append(s.machine.Env, s.model.Env()...)
	s.machine.WriteFile("greet.sh", greeting)
	s.server = s.machine.Up("--model", s.model.Model)
	s.tab = s.browser.newTab(s.server.URL)
	s.signIn(s.server.SignInURL())
}

// holds checks a file of the project. A missing one holds nothing.
func (s *studio) holds(name, want string) {
	s.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(s.machine.Work, name)); string(got) != want {
		s.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// told checks that the model's latest request has each text.
func (s *studio) told(texts ...string) {
	s.t.Helper()
	requests := s.model.Requests()
	last := requests[len(requests)-1]
	for _, text := range texts {
		if !strings.Contains(last.System+last.Text(), text) {
			s.t.Errorf("the model was not told %q:\n%s", text, last.Text())
		}
	}
}

func saying(text string, reply llmtest.Reply) llmtest.Reply {
	reply.Text = text
	return reply
}

func stepEnds(status, summary string) llmtest.Reply {
	return llmtest.Use("finish_step", fields{"status": status, "summary": summary})
}

func translate() llmtest.Reply {
	return llmtest.Use("edit_file", fields{"file_path": "greet.sh", "old_string": "hello", "new_string": "bonjour"})
}
