package step

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"planroom/internal/agent/workspace"
	"planroom/planmode"
)

const planFile = "plan.json"

// planNotes are what is kept between the attempts of one plan.
type planNotes struct {
	Plan int `json:"plan"`
	// Runner is the one that can ask the server whether the session still exists.
	Runner string `json:"runner,omitempty"`
	// Last is the workspace as far as its changes have been reported.
	Last workspace.Snapshot `json:"last,omitempty"`
	// Checks holds each command's latest result, until a file changes, and BeforeStep
	// its result before the first attempt at StepID.
	Checks     map[string]planmode.CheckStatus `json:"checks,omitempty"`
	StepID     string                          `json:"step_id,omitempty"`
	BeforeStep map[string]planmode.CheckStatus `json:"before_step,omitempty"`
}

// openAttempt is an attempt that has not been reported.
type openAttempt struct {
	Attempt
	Folder string `json:"folder"`
	// Runner, Run and PID are those of the runner that began it, if one did.
	Runner string `json:"runner,omitempty"`
	Run    string `json:"run,omitempty"`
	PID    int    `json:"pid,omitempty"`
	// With neither Before nor Untracked, the agent has not been given the step yet.
	Before    workspace.Snapshot `json:"before,omitempty"`
	Untracked string             `json:"untracked,omitempty"`
	// Report is kept from when the diff is taken, so that neither the check's
	// writes nor a person's can join it while it waits to be sent.
	Report *planmode.ReportEvidence `json:"report,omitempty"`
}

// The server chooses a step's id, so it is escaped on its way into a file's name.
func (a Attempt) file() string {
	return fmt.Sprintf("attempt-%s-%d.json", url.QueryEscape(a.StepID), a.Attempt)
}

// overlapFile exists if another session ran a step in the folder during the attempt.
func (a Attempt) overlapFile() string { return "overlap-" + a.file() }

// pastFile holds the attempt's [pastAttempt].
func (a Attempt) pastFile() string { return "past-" + a.file() }

// folder holds one session's files. One that cannot be written loses them, and
// each reader treats a missing file as the worse case.
type folder string

func (t *Tracker) folder(session string) folder {
	dir, err := t.Store.Folder(session)
	if err != nil {
		return ""
	}
	return folder(dir)
}

// peek is [Tracker.folder] without creating it, or keeping it from being swept.
func (t *Tracker) peek(session string) folder { return folder(filepath.Join(t.Store.Dir, session)) }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// save removes a file that it cannot replace, which would otherwise pass for the present one.
func (f folder) save(name string, v any) {
	if f == "" {
		return
	}
	if data, err := json.Marshal(v); err != nil || atomic.WriteFile(f.path(name), bytes.NewReader(data)) != nil {
		f.remove(name)
	}
}

func (f folder) load(name string, v any) (found bool) {
	if f == "" {
		return false
	}
	data, err := os.ReadFile(f.path(name))
	return err == nil && json.Unmarshal(data, v) == nil
}

func (f folder) remove(name string) {
	if f != "" {
		_ = os.Remove(f.path(name))
	}
}

// notes returns empty ones for any plan but the one that they were kept for.
func (f folder) notes(plan int) planNotes {
	var n planNotes
	if !f.load(planFile, &n) || n.Plan != plan {
		return planNotes{Plan: plan}
	}
	return n
}

func (t *Tracker) saveNotes(session string, n planNotes) {
	n.Runner = t.Runner
	t.folder(session).save(planFile, n)
}

func (f folder) attempts() (all []openAttempt) {
	entries, _ := os.ReadDir(string(f)) // a missing folder has none
	for _, entry := range entries {
		var open openAttempt
		if is, _ := filepath.Match("attempt-*.json", entry.Name()); is && f.load(entry.Name(), &open) {
			all = append(all, open)
		}
	}
	return all
}
