package agents_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestCancelIsHeardWithoutTheSocket(t *testing.T) {
	s, awaitEnd := deafMidStep(t)
	s.Cancel()
	awaitEnd()
}

func TestADeletionIsHeardWithoutTheSocket(t *testing.T) {
	s, awaitEnd := deafMidStep(t)
	s.delete()
	awaitEnd()
}

// deafMidStep is midStep on a runner whose requests get through, and whose sockets do not.
func deafMidStep(t *testing.T) (s session, awaitEnd func()) {
	t.Helper()
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	sockets := rig.NewProxy(t, server.Addr)
	link := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			host := server.Addr
			if strings.HasSuffix(r.In.URL.Path, "/ws") {
				host = sockets.Addr
			}
			r.SetURL(&url.URL{Scheme: "http", Host: host})
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(link.Close)

	s, awaitEnd = join(t, m, server, link.URL).midStep()
	sockets.Cut()
	return s, awaitEnd
}
