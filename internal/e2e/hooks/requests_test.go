//go:build unix

package hooks_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestAHookReadsTheSessionOnceBeforeAskingAboutAnEdit(t *testing.T) {
	c := inStepOne(t, "manual")
	edit := c.use("Write", rig.Fields{"file_path": filepath.Join(c.Work, "a"), "content": "a"})
	c.before(edit).passes()

	server, err := url.Parse(c.server.URL)
	if err != nil {
		t.Fatal(err)
	}
	var reads atomic.Int32
	counter := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		if r.In.Method == http.MethodGet && strings.HasSuffix(r.In.URL.Path, "/sessions/"+c.SessionID) {
			reads.Add(1)
		}
		r.SetURL(server)
	}})
	defer counter.Close()
	c.Env = append(c.Env, "PLANROOM_SERVER="+counter.URL)

	dialog := c.permission(edit)
	c.Question("approve_tool")
	if n := reads.Load(); n != 1 {
		t.Errorf("the hook read the session %d times before it asked", n)
	}
	c.Answer("approve_tool", rig.Fields{"approved": false})
	dialog.reply()
}
