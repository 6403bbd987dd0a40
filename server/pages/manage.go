package pages

import (
	"net/http"

	"github.com/a-h/templ"

	"planroom/planmode"
	"planroom/server/auth"
)

// ownersPage builds a page that is of use only to a session's owner.
func (p *Pages) ownersPage(view func(planmode.State) templ.Component) func(*http.Request) (templ.Component, error) {
	return func(r *http.Request) (templ.Component, error) {
		state, err := p.sessions.Owned(r.Context(), auth.Caller(r), r.PathValue("id"))
		return view(state), err
	}
}

func renameSession(_ planmode.State, f form) ([]planmode.Command, error) {
	return []planmode.Command{planmode.Rename{Title: f.Get("title")}}, nil
}

func archive(planmode.State, form) ([]planmode.Command, error) {
	return []planmode.Command{planmode.Archive{}}, nil
}

func unarchive(planmode.State, form) ([]planmode.Command, error) {
	return []planmode.Command{planmode.Unarchive{}}, nil
}

func (p *Pages) deleteSession(r *http.Request, f form) (string, error) {
	_, err := p.command(confirmedDelete)(r, f)
	return "/", err
}

func confirmedDelete(state planmode.State, f form) ([]planmode.Command, error) {
	if f.Get("confirm") != state.ID {
		return nil, invalid("Nothing was deleted, because the form does not confirm it.")
	}
	return []planmode.Command{planmode.Delete{}}, nil
}
