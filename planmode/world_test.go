package planmode_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/drift"
	"planroom/internal/filediff"
	"planroom/internal/markdown"
	"planroom/planmode"
)

const sessionID = "s1"

// world plays all that surrounds the rules: a clock, and a store that keeps
// the log as JSON and hands a command only the history that it asks for.
type world struct {
	agentGone bool
	now       time.Time
	state     planmode.State
	history   planmode.History
	log       [][]byte
}

// newWorld returns a session that has just been started on the runner "laptop".
func newWorld() *world { return newWorldOn("") }

func newWorldOn(kind string) *world {
	w := &world{now: time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC), history: planmode.NewHistory()}
	must(w.do("owner", planmode.Create{SessionID: sessionID, OwnerID: "owner", Runner: &planmode.Runner{ID: "laptop", Kind: kind}}))
	return w
}

// do runs commands as "agent", as "agent@N" under the claim of generation N,
// as "guest", as a member, or as a person who is named after their role.
func (w *world) do(who string, commands ...planmode.Command) (planmode.Outcome, error) {
	name, generation, _ := strings.Cut(who, "@")
	in := planmode.Input{
		Actor: planmode.Actor{ID: name, Name: name, Kind: planmode.Person},
		Role:  planmode.Role(name), Now: w.now, Parse: parse, Split: split, Inspect: inspect, Combine: filediff.Combine, Name: drift.NewNamer(), Keep: drift.Keep, Past: w.lookUp(commands),
	}
	if name == "agent" {
		// Not even the highest role may make a person of an agent.
		in.Actor.Kind, in.Role = planmode.Agent, planmode.Owner
	}
	if name == "server" {
		in.Actor = planmode.Server()
	}
	in.AgentGone = w.agentGone && slices.ContainsFunc(commands, func(c planmode.Command) bool { return c.Needs().Agent })
	if name == "guest" {
		in.Actor.Link, in.Role = "link", planmode.Approver
	}
	if member, ok := w.state.Member(name); ok {
		in.Role = member.Role
	}
	if generation != "" {
		in.Generation = must(strconv.ParseUint(generation, 10, 64))
	}
	out, err := w.state.Decide(in, commands...)
	if err != nil {
		return out, err
	}
	w.store(out)
	return out, nil
}

func (w *world) store(out planmode.Outcome) {
	w.state = out.State
	w.history.Merge(out.Added)
	for _, e := range out.Events {
		w.log = append(w.log, must(json.Marshal(e)))
	}
}

func (w *world) lookUp(commands []planmode.Command) planmode.History {
	past := planmode.NewHistory()
	for _, c := range commands {
		for _, id := range c.Needs().Calls {
			if record, ok := w.history.Calls[id]; ok {
				past.Calls[id] = record
			}
		}
		for _, key := range c.Needs().Diffs {
			if diff, ok := w.history.Diffs[key]; ok {
				past.Diffs[key] = diff
			}
		}
		for _, key := range c.Needs().Keys {
			if digest, ok := w.history.Keys[key]; ok {
				past.Keys[key] = digest
			}
		}
	}
	return past
}

// restart keeps of the state only what a snapshot holds.
func (w *world) restart() { w.state = decode[planmode.State](must(json.Marshal(w.state))) }

// checkRebuild folds the whole log, and compares the result with the live session.
func (w *world) checkRebuild() error {
	var state planmode.State
	history := planmode.NewHistory()
	history.Diffs, history.Sources = w.history.Diffs, w.history.Sources // which are stored beside the log, and not in it
	for _, data := range w.log {
		var err error
		if state, err = state.Apply(decode[planmode.Event](data), history); err != nil {
			return err
		}
	}
	if reflect.DeepEqual(w.state, state) && reflect.DeepEqual(w.history, history) {
		return nil
	}
	return fmt.Errorf("the log rebuilds another session (-live +cold):\n%s%s", cmp.Diff(w.state, state), cmp.Diff(w.history, history))
}

var stepLine = regexp.MustCompile(`(?m)^\d+\. (.*?)(?: -- (.*))?$`)

// parse is a grammar just large enough for the rules, which take any parser:
// a step is a line "1. Title -- body".
func parse(plan string) ([]planmode.ParsedStep, error) {
	if plan == "unreadable" {
		return nil, errors.New("it is nested too deeply")
	}
	var steps []planmode.ParsedStep
	for _, at := range stepLine.FindAllStringIndex(plan, -1) {
		m := stepLine.FindStringSubmatch(plan[at[0]:at[1]])
		steps = append(steps, planmode.ParsedStep{Title: m[1], Body: m[2], Start: at[0], End: at[1]})
	}
	if steps == nil {
		steps = []planmode.ParsedStep{{Title: "The plan", Body: plan, End: len(plan)}}
	}
	return steps, nil
}

// split reads real Markdown, since comments are placed in its tables and code.
func split(plan string) (blocks []planmode.Range) {
	for _, block := range markdown.Blocks(plan) {
		blocks = append(blocks, planmode.Range{Start: block.From, End: block.To})
	}
	return blocks
}

// inspect warns of a line that the grammar leaves out, which is one that starts with "? ".
func inspect(plan string, _ []planmode.Step, _ bool) []planmode.Warning {
	if _, line, found := strings.Cut(plan, "\n? "); found {
		return []planmode.Warning{{Code: planmode.WarnLeftOut, Message: line + " is in no step."}}
	}
	return nil
}

func call(name, id, arguments string) planmode.MakeCall {
	return planmode.MakeCall{Name: planmode.CallName(name), ToolCallID: id, Arguments: json.RawMessage(arguments)}
}

// changes reports an attempt that rewrote the one line of each file.
func changes(stepID string, attempt int, paths ...string) planmode.ReportEvidence {
	c := planmode.ReportEvidence{ID: fmt.Sprint(stepID, attempt, paths), StepID: stepID, Attempt: attempt}
	must(fmt.Sscanf(stepID, "p%dr", &c.PlanNumber))
	from, to := fmt.Sprint("version ", attempt-1), fmt.Sprint("version ", attempt)
	for _, path := range paths {
		c.Files = append(c.Files, planmode.FileChange{
			ChangedFile: planmode.ChangedFile{Path: path, Status: planmode.FileModified, Additions: 1, Deletions: 1},
			Edits: []planmode.Edit{{
				From: planmode.Version{Mode: planmode.ModeFile, ID: from}, To: planmode.Version{Mode: planmode.ModeFile, ID: to},
				Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: []string{"-" + from + "\n", "+" + to + "\n"}}},
			}},
		})
	}
	return c
}

// attaches reads a plan's text as a JSON string, and then a list of files.
func attaches(text string) planmode.AttachFiles {
	plan, files, _ := strings.Cut(text, ` [`)
	return planmode.AttachFiles{PlanSHA256: planmode.TextSum(decode[string]([]byte(plan))), Files: decode[[]planmode.SourceFile]([]byte("[" + files))}
}

// respond puts the ids at the head of a payload, and leaves the rest as written.
func respond(name, id, payload string) planmode.Respond {
	rest := strings.TrimPrefix(payload, "{")
	if rest != "}" {
		rest = "," + rest
	}
	return planmode.Respond{Name: name, Payload: fmt.Appendf(nil, `{"session_id":%q,"tool_call_id":%q%s`, sessionID, id, rest)}
}

func decode[T any](data []byte) T {
	var v T
	err := json.Unmarshal(data, &v)
	return must(v, err)
}

// must is for what only a mistake in a test can make fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
