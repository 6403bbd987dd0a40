//go:build unix

package agents_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"testing"

	"planroom/internal/e2e/rig"
)

// answerLogin signs a person in, and has them answer the login that p shows.
func answerLogin(t *testing.T, server *rig.Server, p *rig.Process, answer string) {
	t.Helper()
	v := server.SignIn(server.Admin.NewSignInURL()).Following()
	address := p.Await(`Open (\S+)\n`)
	v.Get(address).Expect(http.StatusOK, p.Await(`the code (\S+),`))
	v.Post(address, url.Values{"answer": {answer}}).Expect(http.StatusOK)
}

func TestLoginServesAgentAndReview(t *testing.T) {
	t.Parallel()
	server, laptop := rig.NewMachine(t).Serve(), rig.NewMachine(t)
	login := laptop.Start("login", "--server", server.URL+"/")
	answerLogin(t, server, login, "connect")
	if code := login.Wait(); code != 0 {
		t.Fatalf("login's exit status is %d", code)
	}
	rig.Must(t, filepath.Walk(laptop.Home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != laptop.Home && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))

	plan := planOf("echo ran >> runs")
	review := laptop.Start("review", laptop.WriteFile("PLAN.md", plan))
	sessionOf(t, review, server.Admin).approve("manual")
	expectExit(t, review, 0, plan)

	laptop.Start("agent").Await(rig.RunnerReady)
	(&world{t: t, admin: server.Admin}).propose(plan).approve("auto").rest()
	laptop.ExpectFile("runs", "ran\n")

	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another server was sent %q", r.Header.Get("Authorization"))
	}))
	defer other.Close()
	review = laptop.Start("review", "PLAN.md", "--server", other.URL)
	expectExit(t, review, 2, "")
	rig.Contains(t, review.Stderr(), "no token is saved for "+other.URL)
}

func TestRefusedLoginSavesNothing(t *testing.T) {
	t.Parallel()
	server, laptop := rig.NewMachine(t).Serve(), rig.NewMachine(t)
	login := laptop.Start("login", "--server", server.URL)
	answerLogin(t, server, login, "refuse")
	if code := login.Wait(); code != 2 {
		t.Errorf("login's exit status is %d", code)
	}
	rig.Contains(t, login.Stderr(), "refused")
	agent := laptop.Start("agent")
	expectExit(t, agent, 2, "")
	rig.Contains(t, agent.Stderr(), "no server is known")
}

func TestAgentRefusesToStartWrongly(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	token := server.Admin.NewAgent("runner").Token
	for want, args := range map[string][]string{
		"personal token":  {"--token", rig.AdminToken},
		"no such file":    {"--token", token, "--workspace", "missing"},
		"is not a folder": {"--token", token, "--workspace", m.WriteFile("file", "")},
	} {
		agent := m.Start(append([]string{"agent", "--server", server.URL}, args...)...)
		expectExit(t, agent, 2, "")
		rig.Contains(t, agent.Stderr(), want)
	}
}

func TestAgentWaitsForItsServer(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	token := server.Admin.NewAgent("runner").Token
	server.Kill()
	agent := m.Start("agent", "--server", server.URL, "--token", token)
	agent.Await("Waiting for the server")
	server.Restart()
	agent.Await(rig.RunnerReady)
}
