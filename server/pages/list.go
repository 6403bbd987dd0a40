package pages

import (
	"net/http"
	"net/url"

	"planroom/internal/inbox"
	"planroom/server/auth"
	"planroom/views"
)

// listLength bounds each of the two parts of the session list.
const listLength = 40

// frame returns what surrounds a page. current is the session on it, if any.
func (p *Pages) frame(r *http.Request, title, current string) (views.Frame, error) {
	if caller := auth.Caller(r); caller.IsGuest() {
		return views.Frame{Title: title, User: caller.Actor.Name, Guest: true, List: views.SessionList{Current: current}}, nil
	}
	list, err := p.list(r, current)
	refresh := r.URL.RequestURI()
	if current != "" {
		refresh = views.SessionPath(current) + "/surroundings"
	}
	return views.Frame{Title: title, User: auth.Identity(r).User.Name, List: list, Refresh: refresh}, err
}

func (p *Pages) list(r *http.Request, current string) (views.SessionList, error) {
	userID := auth.Caller(r).UserID
	waiting, total, err := p.inbox.Waiting(r.Context(), userID, listLength)
	if err != nil {
		return views.SessionList{}, err
	}
	list := views.SessionList{WaitingTotal: total, Current: current, InArchive: r.URL.Query().Get("archived") == "true"}
	others, more := p.inbox.Sessions, url.Values{}
	if list.InArchive {
		others, more = p.inbox.Archived, url.Values{"archived": {"true"}}
	}
	if list.Archived, err = p.inbox.CountArchived(r.Context(), userID); err != nil {
		return views.SessionList{}, err
	}
	recent, next, err := others(r.Context(), userID, r.URL.Query().Get("cursor"), listLength)
	if err != nil {
		return views.SessionList{}, err
	}

	listed := map[string]bool{}
	for _, line := range waiting {
		list.Waiting = append(list.Waiting, lineView(line))
		listed[line.ID] = true
	}
	for _, line := range recent {
		if !listed[line.ID] {
			list.Others = append(list.Others, lineView(line))
		}
	}
	if next != "" {
		more.Set("cursor", next)
		list.More = "/?" + more.Encode()
	}
	return list, nil
}

func lineView(l inbox.Line) views.SessionLine {
	return views.SessionLine{
		ID: l.ID, Title: l.Title, UpdatedAt: l.UpdatedAt, Waiting: l.Waiting,
		PlanStatus: l.PlanStatus, StepsDone: l.StepsDone, Steps: l.Steps,
		PlanMode: l.PlanMode, Working: l.Working && !l.Archived, Cancelled: l.Cancelled, External: l.External, Handed: l.Handed,
	}
}
