//go:build unix

package ops

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

func TestLogHoldsNoSecretAndNoPlan(t *testing.T) {
	t.Parallel()
	const (
		password = "the-password-of-the-test-redis"
		// private is in everything that a person or an agent writes.
		private = "confidential"
		plan    = "# A " + private + " title\n\n## Step 1: A " + private + " step\n\n```sh\necho " + private + "\n```\n"
	)
	redis, m := redistest.Start(t, "--requirepass", password), rig.NewMachine(t)
	server := m.Up("--redis", "redis://:"+password+"@"+redis.Addr,
		"--log-level", "debug", "--log-format", "json", "--metrics-token", metricsToken)
	admin, agent, unspent := server.Admin, server.Admin.NewAgent("Laptop"), server.Admin.NewSignInURL()
	secrets := []string{password, private, rig.AdminToken, metricsToken, agent.Token, path.Base(server.SignInURL()), path.Base(unspent)}

	v := server.SignIn(server.SignInURL())
	home, err := url.Parse(server.URL)
	rig.Must(t, err)
	secrets = append(secrets, v.HTTP.Jar.Cookies(home)[0].Value)
	id := admin.NewSession(wire.NewSession{RunnerID: admin.AwaitRunner(), Text: plan, PlanMode: true}).ID
	admin.In(id).Answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "feedback": private})
	admin.In(id).AwaitCompleted()
	v.Get(server.URL+"/sessions/"+id).Expect(http.StatusOK, private)
	server.Metrics(metricsToken).Expect(http.StatusOK)

	// Secrets in the wrong places, and then in the right ones while Redis is away.
	v.Get(server.URL + "/api/v1/me?token=" + agent.Token)
	v.Get(server.URL + "/sessions/" + agent.Token)
	v.Get(unspent + "/")
	v.Send(http.MethodPost, server.URL+"/api/v1/sessions", `{"`+private, "Authorization", "Bearer "+agent.Token)
	redis.Kill()
	v.Get(unspent).Expect(http.StatusServiceUnavailable)
	v.Post(server.URL+"/sessions/"+id+"/message", url.Values{"text": {plan}}).Expect(http.StatusServiceUnavailable)
	server.Await(`the store is away`)
	redis.Restart()
	server.Await(`the store is back`)
	server.Interrupt()

	log := server.Stderr()
	for line := range strings.Lines(log) {
		var record struct{ Time, Level, Msg string }
		if json.Unmarshal([]byte(line), &record) != nil || record.Time == "" || record.Level == "" || record.Msg == "" {
			t.Errorf("not a record: %s", line)
		}
		for _, secret := range secrets {
			if strings.Contains(line, secret) {
				t.Errorf("%q is in %s", secret, line)
			}
		}
	}
	for _, want := range []string{`"route":"GET /sign-in/{secret}"`, `"msg":"stored","session":"` + id, `"msg":"draining"`} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %s", want)
		}
	}
}

func TestLogLevelLeavesOutWhatIsBelowIt(t *testing.T) {
	t.Parallel()
	server := rig.NewMachine(t).Serve("--log-level", "warn")
	server.Admin.NewSession(wire.NewSession{Title: "Quiet"})
	if status := server.Interrupt(); status != 0 || server.Stderr() != "" {
		t.Errorf("got status %d and the log %q", status, server.Stderr())
	}
}
