package step

import (
	"context"
	"fmt"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

// maxReport bounds the JSON of the files in one request, whether they are a diff or attachments. It
// leaves 128 KiB of the server's limit on a body for the other fields. A diff that is larger loses
// the content of its largest files.
const maxReport = wire.MaxBody - 128<<10

// takeDiff takes an attempt's diff, unless that has been done, and returns the report of it.
// stopped is zero for an attempt that has ended just now.
func (t *Tracker) takeDiff(ctx context.Context, session string, a Attempt, stopped time.Time) (planmode.ReportEvidence, error) {
	f := t.folder(session)
	var open openAttempt
	if !f.load(a.file(), &open) {
		open = openAttempt{Attempt: a, Untracked: t.whyLost(session)}
	}
	if open.Report != nil {
		return *open.Report, nil
	}
	report := planmode.ReportEvidence{ID: client.NewID("evidence"), PlanNumber: a.Plan, StepID: a.StepID, Attempt: a.Attempt}
	report.Untracked = open.Untracked
	notes := f.notes(a.Plan)
	var trail workspace.Trail
	switch {
	case t.NoDiff:
		report.Untracked = noDiff
	case open.Before != "":
		changes, err := t.Store.Compare(ctx, session, open.Folder, open.Before)
		if ctx.Err() != nil {
			return report, context.Cause(ctx)
		}
		late := !stopped.IsZero() && t.withholdLater(open, stopped, changes.Files)
		files, fits := planmode.Fit(changes.Files, maxReport)
		switch notes.Last = changes.Next; {
		case err != nil:
			report.Untracked = reason(err)
		case !fits:
			report.Untracked = "the list of changed files is too long to send"
		default:
			report.Files, report.Late, trail = files, late, changes.Trail
			f.load(a.overlapFile(), &report.Overlapped)
		}
	}
	if err := t.noteAttempt(report); err != nil {
		return report, err
	}
	open.Report = &report
	f.save(a.pastFile(), pastAttempt{Doubts: report.Doubts, Trail: trail})
	f.save(a.file(), open)
	t.saveNotes(session, notes)
	return report, nil
}

// whyLost explains an attempt of whose beginning there is no record: that was removed, or an earlier release began it.
func (t *Tracker) whyLost(session string) string {
	if _, err := t.Store.Folder(session); err != nil {
		return reason(err)
	}
	return "there is no snapshot from before the step"
}

// send reports an attempt, and forgets it.
func (t *Tracker) send(ctx context.Context, s Session, a Attempt, report planmode.ReportEvidence) error {
	err := s.Report(ctx, report)
	if client.IsUnfit(err) {
		report.Files, report.Untracked = nil, reason(fmt.Errorf("the server refused the diff (%w)", err))
		err = s.Report(ctx, report)
	}
	if err != nil && !refusedForGood(err) {
		return err
	}
	f := t.folder(s.ID())
	f.remove(a.file())
	f.remove(a.overlapFile())
	return nil
}

// refusedForGood reports whether a server will never take what it refused: it is of a
// release that has no such route, or its log has lost what the report is about.
// If instead the session is gone, the next request finds that out.
func refusedForGood(err error) bool {
	code := planmode.CodeOf(err)
	return code == planmode.CodeNotFound || code == planmode.CodeWrongState || code == planmode.CodeInvalid
}

func unlessRefusedForGood(err error) error {
	if refusedForGood(err) {
		return nil
	}
	return err
}

func reason(err error) string { return show.Abridge(err.Error(), planmode.MaxReason) }
