//go:build unix

package ops

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/internal/porttest"
	"planroom/internal/wire"
)

const oneStep = "# Greet\n\n1. Say hello\n\n   ```sh\n   echo hello\n   ```\n"

func TestRunnersRefuseAProxyThatDropsSockets(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	m.Env = append(m.Env, "PLANROOM_SERVER=http://"+m.BareNginx(server), "PLANROOM_TOKEN="+server.Admin.NewAgent("Test agent").Token)
	for _, args := range [][]string{{"review", "--run", m.WriteFile("PLAN.md", oneStep)}, {"agent"}} {
		p := m.Start(args...)
		if status := p.Wait(); status != 2 || !strings.Contains(p.Stderr(), "a proxy") || !strings.Contains(p.Stderr(), "Upgrade") {
			t.Fatalf("%s ended with %d: %s", args[0], status, p.Stderr())
		}
	}
	diagnose(t, m).finds(`ok +server`, `ok +token`, `FAULT +socket +a proxy .* Upgrade`)
	var listed struct{ Sessions []wire.Session }
	if server.Admin.Do("GET", "/sessions", nil, &listed); len(listed.Sessions) > 0 {
		t.Errorf("a plan was put up: %+v", listed)
	}
}

func TestTheManualsNginxRecipe(t *testing.T) {
	t.Parallel()
	m, addr := rig.NewMachine(t), "127.0.0.1:"+porttest.Reserve(t)
	public := "https://" + addr
	server := m.Serve("--public-url", public, "--trusted-proxy", "127.0.0.1")
	certificate := rig.NewCertificate(t, m.Root, "127.0.0.1", time.Now().Add(time.Hour))
	manual, err := os.ReadFile("../../../docs/hosting.md")
	rig.Must(t, err)
	m.Nginx(addr, strings.NewReplacer(
		"listen 443", "listen "+addr, "127.0.0.1:7526", server.Addr,
		"/etc/ssl/planroom/cert.pem", certificate.CertFile, "/etc/ssl/planroom/key.pem", certificate.KeyFile,
	).Replace(regexp.MustCompile(`(?ms)^server \{.*?^\}`).FindString(string(manual))))

	token := server.Admin.NewAgent("Test agent").Token
	m.Env = append(m.Env, "PLANROOM_SERVER="+public, "PLANROOM_TOKEN="+token)
	diagnose(t, m).finds(`FAULT +server .*x509.*\n.*valid certificate`)
	m.Env = append(m.Env, "SSL_CERT_FILE="+certificate.CertFile)
	diagnose(t, m).finds(`ok +socket`)
	review := m.Start("review", "--run", m.WriteFile("PLAN.md", oneStep))
	question := server.Admin.AwaitQuestion(review.Await(`/sessions/(\w+)\s`), "exit_plan_mode")
	server.Admin.Respond(question, rig.Fields{"approved": true, "execution": "auto"})
	if status := review.Wait(); status != 0 {
		t.Errorf("the review ended with %d", status)
	}

	// A diff may be as large as any request, which is twice what nginx takes by default.
	v, roots := rig.NewVisitor(t), x509.NewCertPool()
	roots.AddCert(certificate.Leaf)
	v.HTTP.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	largest := strings.Repeat(" ", wire.MaxBody-2) + "{}"
	v.Send("POST", public+"/api/v1/sessions", largest, "Authorization", "Bearer "+token, "Content-Type", "application/json").Expect(http.StatusCreated)
}
