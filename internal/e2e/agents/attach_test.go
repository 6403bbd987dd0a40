//go:build unix

package agents_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// attached waits for a review, and returns the paths of its files.
func (s session) attached() string {
	s.t.Helper()
	s.Question("exit_plan_mode")
	var paths []string
	for _, f := range s.Now().Plan.Files {
		paths = append(paths, f.Path)
	}
	return strings.Join(paths, " ")
}

func (s session) expectAttached(want string) {
	s.t.Helper()
	if got := s.attached(); got != want {
		s.t.Errorf("attached: %q, want %q", got, want)
	}
}

func TestRunbookAttachesWhatEachRevisionNames(t *testing.T) {
	w := newWorld(t)
	for name, text := range map[string]string{"a.txt": "one\n", "b.txt": "unnamed\n", ".env": "KEY=1\n", "out.log": "ignored\n", ".gitignore": "*.log\n"} {
		w.WriteFile(name, text)
	}
	s := w.propose(planOf("cat a.txt .env out.log missing.txt"))
	s.expectAttached("a.txt")

	w.WriteFile("a.txt", "two\n")
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": planOf("cat b.txt a.txt")})
	s.expectAttached("b.txt a.txt")
	rig.Contains(t, w.admin.Text("/sessions/"+s.SessionID+"/source?path=a.txt&revision=1"), "one")
	rig.Contains(t, w.admin.Text("/sessions/"+s.SessionID+"/source?path=a.txt&revision=2"), "two")
}

func TestNoDiffAttachesNothing(t *testing.T) {
	w := newWorld(t, "--no-diff")
	w.WriteFile("a.txt", "one\n")
	w.propose(planOf("cat a.txt")).expectAttached("")
}

func TestFilesPastALimitAreLeftOut(t *testing.T) {
	w := newWorld(t)
	// Each of the large files takes 1.2 MB once it is JSON, so one request holds only the first.
	w.WriteFile("large1.txt", strings.Repeat("<", 200_000))
	w.WriteFile("large2.txt", strings.Repeat(">", 200_000))
	w.WriteFile("long.txt", strings.Repeat("\n", planmode.MaxAttachedLines+1))
	var small []string
	for i := range planmode.MaxAttachments {
		small = append(small, fmt.Sprintf("f%d.txt", i))
		w.WriteFile(small[i], "small\n")
	}
	s := w.propose(planOf("cat long.txt large1.txt large2.txt " + strings.Join(small, " ")))
	s.expectAttached("large1.txt " + strings.Join(small[:len(small)-1], " "))
}

func TestReviewAttachesOnlyWhenAsked(t *testing.T) {
	d := newDesk(t)
	d.WriteFile("a.txt", "one\n")
	for flags, want := range map[string]struct{ files, says string }{
		"":                  {},
		"--run":             {},
		"--files":           {"a.txt", "Files attached: 1"},
		"--files --run":     {"a.txt", "the files that a plan names"},
		"--files --no-diff": {"", "no files are attached: --no-diff"},
	} {
		p, s := d.review(planOf("cat a.txt"), strings.Fields(flags)...)
		if got := s.attached(); got != want.files {
			t.Errorf("with %q, attached: %q, want %q", flags, got, want.files)
		}
		rig.Contains(t, p.Stderr(), want.says)
		p.Interrupt()
	}
}

func TestAServerThatTakesNoFilesStillGetsThePlan(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		code, says string
	}{
		"a release without the route": {http.StatusNotFound, "not_found", ""},
		"a proxy with a lower limit":  {http.StatusRequestEntityTooLarge, "", "could not attach the files"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := rig.NewMachine(t)
			server := m.Serve()
			target, err := url.Parse(server.URL)
			rig.Must(t, err)
			mux := http.NewServeMux()
			mux.Handle("/", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }})
			mux.HandleFunc("POST /api/v1/sessions/{id}/source", func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				fmt.Fprintf(w, `{"error":{"code":%q,"message":"No."}}`, c.code)
			})
			proxy := httptest.NewServer(mux)
			t.Cleanup(proxy.Close)

			w := join(t, m, server, proxy.URL)
			w.WriteFile("a.txt", "one\n")
			s := w.propose(planOf("cat a.txt"))
			s.expectAttached("")
			if said := s.text("assistant_message"); !strings.Contains(said, c.says) || c.says == "" && said != "" {
				t.Errorf("the agent said %q, want %q", said, c.says)
			}
		})
	}
}
