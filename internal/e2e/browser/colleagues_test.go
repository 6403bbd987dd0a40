package browser

import (
	"net/http"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// newUser adds a person, and returns their id and sign-in link.
func (r *room) newUser(name string) (id, link string) {
	r.t.Helper()
	var made wire.Invitation
	r.server.Admin.Do(http.MethodPost, "/users", fields{"name": name}, &made)
	return made.ID, made.SignInURL
}

// invite is newUser with a role in the room's session.
func (r *room) invite(name, role string) (id, link string) {
	r.t.Helper()
	id, link = r.newUser(name)
	r.admit(id, role)
	return id, link
}

func (r *room) admit(userID, role string) {
	r.t.Helper()
	r.server.Admin.Do(http.MethodPut, r.path("/members/"+userID), fields{"role": role}, nil)
}

// colleague invites an approver, and returns their client.
func (r *room) colleague(name string) *rig.Client {
	r.t.Helper()
	id, client := r.newColleague(name)
	r.admit(id, "approver")
	return client
}

// newColleague adds a person who has no role yet, and returns their id and client.
func (r *room) newColleague(name string) (string, *rig.Client) {
	r.t.Helper()
	id, _ := r.newUser(name)
	var made wire.Token
	r.server.Admin.Do(http.MethodPost, "/tokens", fields{"kind": "personal", "user_id": id}, &made)
	return id, rig.NewClient(r.t, r.server.URL, made.Token)
}

// guestLink returns a new link that gives whoever opens it a role in the room's session.
func (r *room) guestLink(role string) string {
	r.t.Helper()
	var link struct{ URL string }
	r.server.Admin.Do(http.MethodPost, r.path("/links"), fields{"role": role}, &link)
	return link.URL
}
