package views

import (
	"cmp"
	"slices"
	"strings"

	"planroom/planmode"
)

// Log is a run of events, sorted into what a page shows of them.
type Log struct {
	Entries []Entry
	// Output is what the steps of the present plan printed.
	Output []Output
	// Tools are those that the same steps used.
	Tools []Entry
	// From is the seq of the first event, and WholeFrom that from which Output
	// leaves nothing out.
	From, WholeFrom uint64
}

// ReadLog sorts events, which are in order. Output and tools go to the step of the
// state's plan that they came from or, if it has no such attempt, into the conversation.
func ReadLog(events []planmode.Event, state planmode.State) Log {
	var log Log
	for _, e := range events {
		log.From = cmp.Or(log.From, e.Seq)
		switch e.Name {
		case planmode.EventStepOutput:
			log.addOutput(e, state.Plan)
		case planmode.EventToolStarted, planmode.EventToolCompleted:
			log.addTool(e)
		default:
			if entry, ok := log.entryOf(e, state); ok {
				log.add(entry)
			}
		}
	}
	log.WholeFrom = log.From
	log.moveTools(state.Plan)
	return log
}

// Since returns what the events from seq onwards add or change.
func (l Log) Since(seq uint64) Log {
	old := func(e Entry) bool { return e.Updated < seq }
	l.Entries = slices.DeleteFunc(slices.Clone(l.Entries), old)
	l.Tools = slices.DeleteFunc(slices.Clone(l.Tools), old)
	l.Output = slices.DeleteFunc(slices.Clone(l.Output), func(o Output) bool { return o.Updated < seq })
	return l
}

// After puts the lines of an earlier stretch in front of l's, and leaves that stretch's output out.
// gap says that events between the two are missing, which a line then links to.
func (l Log) After(earlier Log, gap bool, sessionID string) Log {
	if gap {
		earlier.Entries = append(earlier.Entries, Entry{Seq: l.From - 1, Kind: entryGap, Link: historyPath(sessionID, l.From)})
	}
	l.Entries, l.Tools, l.From = append(earlier.Entries, l.Entries...), append(earlier.Tools, l.Tools...), earlier.From
	return l
}

func (l Log) toolsOf(started uint64) []Entry {
	return slices.DeleteFunc(slices.Clone(l.Tools), func(e Entry) bool { return e.Under != started })
}

// moveTools takes the tools that a step used out of the conversation. A request
// for approval stays there, beside its answer.
func (l *Log) moveTools(plan *planmode.Plan) {
	var rest []Entry
	for _, e := range l.Entries {
		if e.Under = plan.AttemptAt(e.Seq); e.Under != 0 && e.Kind == entryTool {
			l.Tools = append(l.Tools, e)
		} else {
			rest = append(rest, e)
		}
	}
	l.Entries = rest
}

// receipt returns the latest decision, which may be an edit that replaced a plan in review.
func (l Log) receipt() (latest Entry, ok bool) {
	for _, e := range l.Entries {
		if (e.Kind == entryDecision || e.Call != "") && e.Updated > latest.Updated {
			latest, ok = e, true
		}
	}
	return latest, ok
}

// add makes one line of a response and the closing of its call, where both have words.
func (l *Log) add(e Entry) {
	if l.addClosing(e) {
		return
	}
	if n := len(l.Entries); n > 0 && e.Call != "" {
		if last := &l.Entries[n-1]; last.Call == e.Call && last.Kind == entryDecision {
			if !e.Widens {
				e.Words += ", and " + last.Words
			}
			last.Words, last.Updated = e.Words, e.Seq
			return
		}
	}
	l.Entries = append(l.Entries, e)
}

// addClosing makes one line of an acceptance, an undo or a redo, and the closing of the
// call that it resolves. It reports whether e is that closing.
func (l *Log) addClosing(e Entry) bool {
	if e.Call == "" || e.Resolves == "" {
		return false
	}
	// The decision is among the last three entries: only the step's line, and perhaps a pause, come between it and its closing.
	for i := len(l.Entries) - 1; i >= max(0, len(l.Entries)-3); i-- {
		if r := &l.Entries[i]; r.Call == "" && r.Resolves == e.Resolves {
			r.Call, r.Updated = e.Call, e.Seq
			return true
		}
	}
	return false
}

// addTool folds the end of a tool's use into the line of its start.
func (l *Log) addTool(e planmode.Event) {
	use, err := planmode.PayloadOf[planmode.ToolUse](e)
	if err != nil || use.Tool == "" && use.ID == "" {
		// Agents may send any object. One of another shape is shown whole.
		use = planmode.ToolUse{Input: e.Payload}
	}
	done := e.Name == planmode.EventToolCompleted
	if done && use.ID != "" {
		for i, entry := range slices.Backward(l.Entries) {
			if entry.Tool.ID == use.ID && !entry.Done {
				entry.Tool.Output, entry.Tool.Failed = use.Output, use.Failed
				entry.Done, entry.Updated = true, e.Seq
				l.Entries[i] = entry
				return
			}
		}
	}
	entry := newEntry(e, entryTool, cmp.Or(strings.TrimSpace(use.Tool), "Tool"), "")
	entry.Tool, entry.Done = use, done
	l.Entries = append(l.Entries, entry)
}

// payload reads as much of a payload as fits T. One odd event must not keep a
// whole conversation from showing.
func payload[T any](e planmode.Event) T {
	v, _ := planmode.PayloadOf[T](e)
	return v
}
