package views_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/a-h/templ"
	"golang.org/x/net/html"

	"planroom/internal/drift"
	"planroom/internal/filediff"
	"planroom/internal/markdown"
	"planroom/planmode"
	"planroom/views"
)

const twoSteps = "# Ship\n\n1. Build\n   ```sh\n   make\n   ```\n2. Release\n"

type fields = map[string]any

// story drives the real rules, so that views draw only states that can occur.
type story struct {
	t      *testing.T
	state  planmode.State
	past   planmode.History
	events []planmode.Event
	person string
}

func newStory(t *testing.T, created planmode.Create) *story {
	s := &story{t: t, past: planmode.NewHistory(), person: "Admin"}
	created.SessionID, created.OwnerID = "s1", "u1"
	s.do(planmode.Person, created)
	return s
}

func (s *story) do(kind planmode.ActorKind, command planmode.Command) {
	s.t.Helper()
	if err := s.try(kind, command); err != nil {
		s.t.Fatal(err)
	}
}

func (s *story) try(kind planmode.ActorKind, command planmode.Command) error {
	out, err := s.state.Decide(planmode.Input{
		Actor: planmode.Actor{ID: "u1", Name: s.person, Kind: kind}, Role: planmode.Owner,
		Now: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Parse: markdown.Steps, Past: s.past,
		Split: func(string) []planmode.Range { return nil }, Combine: filediff.Combine, Name: drift.NewNamer(),
	}, command)
	if err != nil {
		return err
	}
	s.state, s.events = out.State, append(s.events, out.Events...)
	s.past.Merge(out.Added)
	return nil
}

func (s *story) json(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		s.t.Fatal(err)
	}
	return data
}

func (s *story) key() string { return fmt.Sprint("k", s.state.Seq) }

func (s *story) call(name planmode.CallName, arguments fields) {
	s.t.Helper()
	s.do(planmode.Agent, planmode.MakeCall{Name: name, ToolCallID: s.key(), Arguments: s.json(arguments)})
}

func (s *story) post(name string, payload fields) {
	s.t.Helper()
	s.do(planmode.Agent, planmode.PostActivity{ID: s.key(), Items: []planmode.ActivityItem{{Name: name, Payload: s.json(payload)}}})
}

// answer responds to the newest waiting call.
func (s *story) answer(payload fields) {
	s.t.Helper()
	w := s.state.Pending[len(s.state.Pending)-1]
	payload["session_id"], payload["tool_call_id"] = s.state.ID, w.ToolCallID
	s.do(planmode.Person, planmode.Respond{Name: planmode.ResponseName(w.Event.Name), Payload: s.json(payload)})
}

func (s *story) review() {
	s.do(planmode.Person, planmode.SendMessage{Text: "Plan it", PlanMode: true})
	s.call(planmode.CallExitPlanMode, fields{"plan": twoSteps})
}

// approve takes the plan as far as its first next_step.
func (s *story) approve(execution planmode.Execution) {
	s.review()
	s.answer(fields{"approved": true, "execution": execution})
	s.call(planmode.CallNextStep, fields{})
}

func (s *story) finish(step int, status, summary string) {
	s.call(planmode.CallFinishStep, fields{"step": step, "status": status, "summary": summary})
	s.call(planmode.CallNextStep, fields{})
}

func (s *story) view(role planmode.Role) views.Session {
	// As the server does for a whole page, it takes each waiting call's event from the log.
	state := s.state
	state.Pending = slices.Clone(state.Pending)
	for i, w := range state.Pending {
		state.Pending[i].Event, state.Pending[i].Excerpt = s.events[w.Event.Seq-1], nil
	}
	return views.Session{State: state, Role: role, Log: views.ReadLog(s.events, s.state)}
}

// main returns the <main> of the session's page.
func (s *story) main(role planmode.Role) *html.Node {
	return byID(s.t, parse(s.t, views.SessionView(views.SessionPage{Session: s.view(role)})), "main")
}

func parse(t *testing.T, c templ.Component) *html.Node {
	t.Helper()
	var out strings.Builder
	if err := c.Render(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func byID(t *testing.T, root *html.Node, id string) *html.Node {
	t.Helper()
	for n := range root.Descendants() {
		if attr(n, "id") == id {
			return n
		}
	}
	t.Fatalf("no element has the id %q", id)
	return nil
}

func words(root *html.Node) string {
	var out strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			out.WriteString(n.Data)
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func wantWords(t *testing.T, n *html.Node, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if got := words(n); !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}
