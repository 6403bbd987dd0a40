package pages

import (
	"cmp"
	"context"
	"net/http"

	"planroom/internal/inbox"
	"planroom/server/auth"
	"planroom/views"
)

// listLength bounds each part of the sidebar. Home has the rest.
const listLength = 15

// frame returns what surrounds a page. current is the session on it, if any, and then title is that session's.
func (p *Pages) frame(r *http.Request, title, current string) (views.Frame, error) {
	caller := auth.Caller(r)
	if caller.IsGuest() {
		return views.Frame{
			Title: title, User: caller.Actor.Name, Guest: true, HasAccount: caller.Actor.HasAccount(),
			List: views.SessionList{Current: current}, Refresh: views.SessionPath(current) + "/surroundings",
		}, nil
	}
	list, err := p.list(r.Context(), caller.UserID)
	refresh := r.URL.RequestURI()
	if current != "" {
		list.Current, list.CurrentTitle = current, title
		refresh = views.SessionPath(current) + "/surroundings"
	}
	return views.Frame{Title: title, User: auth.Identity(r).User.Label(), List: list, Refresh: refresh}, err
}

func (p *Pages) list(ctx context.Context, userID string) (views.SessionList, error) {
	waiting, total, waitingErr := p.inbox.Waiting(ctx, userID, listLength)
	running, runningErr := p.inbox.Find(ctx, userID, inbox.Search{Shelf: inbox.Running, Limit: listLength})
	// Recent leaves out the sessions that wait or run, so as many more are read in case those are the latest.
	latest, next, latestErr := p.inbox.Sessions(ctx, userID, "", listLength+len(waiting)+len(running.Lines))
	archived, archivedErr := p.inbox.CountArchived(ctx, userID)
	unread, unreadErr := p.inbox.CountRemarks(ctx, userID)

	list := views.SessionList{WaitingTotal: total, Unread: unread, Archived: archived, More: next != ""}
	listed := map[string]bool{}
	part := func(lines []inbox.Line) (part []views.SessionLine) {
		for _, line := range lines {
			switch {
			case listed[line.ID]:
			case len(part) == listLength:
				list.More = true
			default:
				part, listed[line.ID] = append(part, lineView(line, userID)), true
			}
		}
		return part
	}
	list.Waiting, list.Running, list.Recent = part(waiting), part(running.Lines), part(latest)
	return list, cmp.Or(waitingErr, runningErr, latestErr, archivedErr, unreadErr)
}

// lineView leaves the owner's name to the one list that shows it.
func lineView(l inbox.Line, userID string) views.SessionLine {
	return views.SessionLine{
		ID: l.ID, Title: l.Title, Agent: l.Agent, Repository: l.Repository, UpdatedAt: l.UpdatedAt,
		Waiting: l.Waiting, ForOthers: !l.WaitsFor(userID), SentBack: l.Reviser != "",
		PlanStatus: l.PlanStatus, StepsDone: l.StepsDone, Steps: l.Steps, RunningStep: l.RunningStep, FailedStep: l.FailedStep,
		PlanMode: l.PlanMode, Running: l.AtWork(), Offline: l.Offline, Cancelled: l.Cancelled, External: l.External, Handed: l.Handed, Stage: l.Stage,
	}
}
