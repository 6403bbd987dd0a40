package step

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

// maxOmissions is how many of the files that a commit left out are named to people.
const maxOmissions = 20

// attemptName and undoName tell apart the pieces of work that may get a commit.
func attemptName(stepID string, attempt int) string { return fmt.Sprintf("%s/%d", stepID, attempt) }
func undoName(u planmode.Undo) string               { return attemptName(u.StepID, u.Last) + "/undo" }

// noteAttempt keeps what an attempt changed for the worktree's next commit.
func (t *Tracker) noteAttempt(report planmode.ReportEvidence) error {
	var paths []string
	for _, file := range report.Files {
		if paths = append(paths, file.Path); file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
	}
	return t.note(attemptName(report.StepID, report.Attempt), paths, report.Untracked == "")
}

// noteUndo keeps the paths that an undo is about to put back, for the worktree's next commit.
func (t *Tracker) noteUndo(undo planmode.Undo, trail workspace.Trail) error {
	return t.note(undoName(undo), slices.Collect(maps.Keys(trail.Moves)), true)
}

func (t *Tracker) note(name string, paths []string, known bool) error {
	if t.own == nil || !t.own.Ready {
		return nil
	}
	return t.own.Note(name, paths, known)
}

// due is a commit that the session's state calls for.
type due struct {
	name    string
	step    int
	subject string
	// what names it to people, and by is who accepted or undid the step, if anyone did.
	what string
	by   workspace.Trailer
}

// inherits reports whether some of the unsettled work is another step's, as after a Skip or a
// revision. It goes into the commit, since it is in the plan's diff and was there for the check.
func (d due) inherits(names []string) bool {
	stepID, _, _ := strings.Cut(d.name, "/")
	return slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, stepID+"/") })
}

// dueIn finds the completed step, or the undo that is done, among the names of unsettled work.
func dueIn(state wire.Session, names []string) (due, bool) {
	if u := state.Undo; u != nil && u.Status == planmode.UndoDone && slices.Contains(names, undoName(*u)) {
		by := workspace.Trailer{Key: "Step-Undone-By", Value: u.By.Name}
		return due{undoName(*u), u.Step, "Undo: " + u.Title, fmt.Sprintf("The undo of step %d", u.Step), by}, true
	}
	for _, step := range state.Plan.Steps {
		if name := attemptName(step.ID, step.Attempt); step.Status == planmode.StepCompleted && slices.Contains(names, name) {
			by := workspace.Trailer{Key: "Step-Accepted-By", Value: step.AcceptedBy.Name}
			return due{name, step.Number, step.Title, fmt.Sprintf("Step %d", step.Number), by}, true
		}
	}
	return due{}, false
}

// Commit makes the commit of a step that has been completed in a worktree, or undone there,
// unless it has been made. It goes by the server's word, since a person may accept a failure
// or cancel a success. People are told of a commit that cannot be made, which stops nothing.
func (t *Tracker) Commit(ctx context.Context, s Session) error {
	if t.own == nil || len(t.own.Unsettled()) == 0 {
		return nil
	}
	state, err := s.Get(ctx)
	if err != nil || state.Plan == nil {
		return err
	}
	d, found := dueIn(state, t.own.Unsettled())
	if !found && (state.Plan.Unfinished() || state.Undo.Waits()) {
		return nil
	} else if !found {
		return t.own.Abandon() // so that no later plan takes the credit for it
	}
	omitted, failure := t.commit(ctx, s, state, d)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	news := commitNews(d.what, omitted, failure)
	if failure == nil && d.inherits(t.own.Unsettled()) {
		news = prompt.Paragraphs(d.what+" was committed together with what an earlier step had left unfinished.", news)
	}
	if news != "" {
		if err := s.Say(ctx, news); err != nil {
			return err
		}
	}
	if err := t.own.Settle(failure == nil); err != nil {
		return err
	}
	return t.declare(ctx, s)
}

// commit makes a due commit, with trailers that tie it to the approved text, its approver, the
// session and the step. It returns the changed files that were left out.
func (t *Tracker) commit(ctx context.Context, s Session, state wire.Session, d due) ([]workspace.Omission, error) {
	facts, err := s.Facts(ctx)
	if err != nil {
		return nil, err
	}
	for _, fact := range slices.Backward(facts) {
		if fact.PlanNumber == state.Plan.Number && fact.Review.State == planmode.ReviewApproved {
			return t.own.Commit(ctx, d.name, workspace.Message{Subject: d.subject, Trailers: []workspace.Trailer{
				{Key: "Plan-SHA256", Value: fact.SHA256},
				{Key: "Plan-Approved-By", Value: fact.Review.By.Name},
				{Key: "Plan-URL", Value: state.URL},
				{Key: "Plan-Step", Value: strconv.Itoa(d.step)},
				d.by,
			}})
		}
	}
	return nil, errors.New("the server has no record of the plan's approval")
}

// commitNews returns what people must hear of a commit, if anything. Paths and git's words go
// in an indented block, a line each, where nothing in them is read as Markdown.
func commitNews(what string, omitted []workspace.Omission, failure error) string {
	if failure != nil {
		return what + " was not committed. Its files are as it left them, and go into the next commit.\n\n" + verbatim(reason(failure))
	}
	if len(omitted) == 0 {
		return ""
	}
	news := what + " was committed without these, which stay in the worktree:\n\n"
	for _, o := range omitted[:min(len(omitted), maxOmissions)] {
		news += verbatim(show.Abridge(o.Path, planmode.MaxTitle) + ": " + o.Why)
	}
	if more := len(omitted) - maxOmissions; more > 0 {
		news += verbatim(fmt.Sprintf("and %d more", more))
	}
	return news
}

func verbatim(line string) string { return "    " + strings.Join(strings.Fields(line), " ") + "\n" }
