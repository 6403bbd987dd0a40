//go:build unix

package ops

import (
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/porttest"
	"planroom/internal/wire"
)

func TestMetricsAreNotServedUnasked(t *testing.T) {
	t.Parallel()
	server := rig.NewMachine(t).Serve()
	rig.NewVisitor(t).Get(server.URL + "/metrics").Expect(http.StatusNotFound)
}

func TestMetricsNeedTheirOwnToken(t *testing.T) {
	t.Parallel()
	server, v := rig.NewMachine(t).Serve("--metrics-token", metricsToken+"\r\n"), rig.NewVisitor(t)
	for _, header := range []string{"", "Bearer", "Bearer " + rig.AdminToken, "Bearer " + metricsToken + "x", "Basic " + metricsToken} {
		v.Get(server.URL+"/metrics", "Authorization", header).Expect(http.StatusUnauthorized)
	}
	server.Metrics(metricsToken).Expect(http.StatusOK, "planroom_store_up 1\n", "go_goroutines")
	v.Get(server.URL+"/api/v1/me", "Authorization", "Bearer "+metricsToken).Expect(http.StatusUnauthorized)
}

func TestMetricsOnTheirOwnAddress(t *testing.T) {
	t.Parallel()
	open, guarded, v := "127.0.0.1:"+porttest.Reserve(t), "127.0.0.1:"+porttest.Reserve(t), rig.NewVisitor(t)
	rig.NewMachine(t).Serve("--metrics-listen", open)
	v.Get("http://"+open+"/metrics").Expect(http.StatusOK, "planroom_store_up 1\n")
	v.Get("http://" + open + "/sign-in").Expect(http.StatusNotFound)

	server := rig.NewMachine(t).Serve("--metrics-listen", guarded, "--metrics-token", metricsToken)
	v.Get("http://" + guarded + "/metrics").Expect(http.StatusUnauthorized)
	v.Get("http://"+guarded+"/metrics", "Authorization", "Bearer "+metricsToken).Expect(http.StatusOK)
	server.Metrics(metricsToken).Expect(http.StatusNotFound)
}

func TestMetricsCountByRouteAndTakeNothingFromARequest(t *testing.T) {
	t.Parallel()
	server, v := rig.NewMachine(t).Serve("--metrics-token", metricsToken), rig.NewVisitor(t)
	id := server.Admin.NewSession(wire.NewSession{Title: "stray"}).ID
	server.Admin.Session(id)
	server.Admin.Session(id)
	for _, path := range []string{"/stray", "/api/v1/stray", "/sessions/stray", "/sign-in/stray", "//stray/../stray", "/static/stray"} {
		v.Get(server.URL + path)
	}
	v.Send("stray", server.URL, "")

	server.AwaitMetric(metricsToken, `planroom_http_requests_total{code="200",route="GET /api/v1/sessions/{id}"} 2`)
	got := server.Metrics(metricsToken)
	got.Expect(http.StatusOK, "planroom_events_total 1\n", `planroom_store_duration_seconds_count{operation="append"} 1`,
		`planroom_http_requests_total{code="405",route="other"} 1`)
	if strings.Contains(got.Body, "stray") || strings.Contains(got.Body, id) {
		t.Errorf("a label came from a request:\n%s", got.Body)
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	for flag, value := range map[string]string{
		"--log-format": "xml", "--log-level": "loud", "--metrics-token": "short", "--metrics-listen": "7527", "--drain-delay": "-1s",
	} {
		p := m.Start("serve", "--listen", "127.0.0.1:0", flag+"="+value)
		if status := p.Wait(); status != 2 || !strings.Contains(p.Stderr(), flag) {
			t.Errorf("%s %s gave %d and %q", flag, value, status, p.Stderr())
		}
	}
}
