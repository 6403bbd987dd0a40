package api

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/routes"
)

// who is a set of callers.
type who uint

const (
	owner who = 1 << iota
	editor
	approver
	viewer
	admin    // has no role in the session
	stranger // has an account and no role, or a role that was taken away
	approvingGuest
	viewingGuest
	agent      // the owner's, which made the session and registered the runner
	otherAgent // another of the owner's, or a member's
	nobody     // has no credential, or one that has ended

	// inBrowser narrows a set to those who come with a cookie.
	inBrowser

	editors   = owner | editor
	approvers = editors | approver
	viewers   = approvers | viewer
	people    = viewers | admin | stranger
	guests    = approvingGuest | viewingGuest
	agents    = agent | otherAgent
	anyone    = people | guests | agents | nobody
)

// row is a line of [accessTable].
type row struct {
	request string
	allowed who
	status  int
	body    string
}

func (r row) allows(c caller) bool {
	return r.allowed&c.who != 0 && (r.allowed&inBrowser == 0 || c.header.Get("Cookie") != "")
}

func (r row) isPage() bool {
	return !strings.Contains(r.request, v1) && !strings.HasSuffix(r.request, "/transcript/plan")
}

// refusals returns the statuses with which a caller may be turned away.
func (r row) refusals(c caller) []int {
	signedOut := 401
	if r.isPage() && strings.HasPrefix(r.request, "GET ") {
		signedOut = 303
	}
	switch {
	case c.who == nobody && c.link != "":
		return []int{signedOut, 401, 410} // a page says that the link has ended
	case c.who == nobody:
		return []int{signedOut}
	case c.who&guests != 0:
		return []int{signedOut, 403} // a pass counts only on routes that take guests
	case c.who&agents != 0 && r.isPage():
		return []int{403}
	case r.session() != "" && c.who&(viewers|agent) != 0:
		return []int{403}
	default:
		return []int{403, 404}
	}
}

// session returns the name in a scene of the session that a row is about, if any.
func (r row) session() string {
	_, rest, _ := strings.Cut(r.request, "/sessions/$")
	name, _, _ := strings.Cut(rest, "/")
	return name
}

func TestEveryRouteHasARow(t *testing.T) {
	t.Parallel()
	list := routes.New(t)
	for _, r := range accessTable() {
		if method, path, _ := strings.Cut(r.request, " "); !list.Tick(method, path) {
			t.Errorf("%s is not a route", r.request)
		}
	}
	for _, rt := range list.Left() {
		t.Errorf("%s has no row in accessTable", rt.Pattern)
	}
}

// Each request is made in a scene where it can succeed, which shows that the
// refusals of the next test are for who asks, and not for what is asked.
func TestEveryRouteAdmitsWhomItShould(t *testing.T) {
	t.Parallel()
	cast := newCast(t)
	s, tried := cast.newScene(), 0
	for _, r := range accessTable() {
		for _, c := range cast.callers {
			if !r.allows(c) {
				continue
			}
			tried++
			got := s.try(r, c)
			expectPolicy(t, got)
			// Whoever is signed in already is sent home from the sign-in pages.
			sentHome := r.allowed == anyone && c.who&people != 0 && got.header.Get("Location") == "/"
			if got.status != r.status && !sentHome || r.allowed != anyone && leadsToSignIn(got) {
				t.Errorf("%s %s as %s: got %d, want %d\n%.300s", r.request, r.body, c.name, got.status, r.status, got.body)
			}
			if !strings.HasPrefix(r.request, "GET ") {
				s = cast.newScene()
			}
		}
	}
	t.Logf("%d requests, of %d rows and %d callers", tried, len(accessTable()), len(cast.callers))
}

func TestEveryRouteRefusesEveryoneElseAndChangesNothing(t *testing.T) {
	t.Parallel()
	cast := newCast(t)
	s, tried := cast.newScene(), 0
	for _, r := range accessTable() {
		for _, c := range cast.callers {
			s.prepare(r, c)
		}
	}
	before := cast.everythingStored()

	for _, r := range accessTable() {
		for _, c := range cast.callers {
			if r.allows(c) {
				continue
			}
			tried++
			got := s.try(r, c)
			expectPolicy(t, got)
			if want := r.refusals(c); !slices.Contains(want, got.status) || got.status == 303 && !leadsToSignIn(got) {
				t.Errorf("%s %s as %s: got %d, want one of %v\n%.300s", r.request, r.body, c.name, got.status, want, got.body)
			}
			if r.session() == "" || c.who&(viewers|guests|agent) != 0 {
				continue
			}
			if strings.Contains(got.body, sessionTitle) {
				t.Errorf("%s tells %s the session's title", r.request, c.name)
			}
			missing := r
			missing.request = strings.Replace(r.request, "$"+r.session(), "nosuchsession", 1)
			if c.who != nobody && s.try(missing, c).status != got.status {
				t.Errorf("%s tells %s that the session exists", r.request, c.name)
			}
		}
	}
	if diff := cmp.Diff(before, cast.everythingStored()); diff != "" {
		t.Errorf("a refusal changed the store (-before +after):\n%s", diff)
	}
	t.Logf("%d requests, of %d rows and %d callers", tried, len(accessTable()), len(cast.callers))
}

func leadsToSignIn(r reply) bool { return strings.HasPrefix(r.header.Get("Location"), "/sign-in") }

// leaseReminder is the server's note to look at a runner when its lease is due. The server
// drops it by itself after half a minute, which a test on a busy machine can outlast.
var leaseReminder = regexp.MustCompile(`,\\"change_at\\":\\"[^\\]*\\"|\{"key":"change","value":"[^"]*"\},`)

// everythingStored returns the lines of a backup, without its time, its checksum or any [leaseReminder].
func (c *cast) everythingStored() []string {
	c.t.Helper()
	c.admin.get("/sessions").is(200) // the lists are stored too, and reading one brings them up to date
	export := c.machine.Start("export", "-", "--data", filepath.Join(c.machine.Root, "data"))
	backup := leaseReminder.ReplaceAllString(exits(c.t, export, 0, "Exported").Stdout(), "")
	lines := strings.Split(strings.TrimSpace(backup), "\n")
	return lines[1 : len(lines)-1]
}
