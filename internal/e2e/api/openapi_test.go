package api

import (
	"debug/buildinfo"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/contract"
	"planroom/internal/e2e/rig"
	"planroom/internal/e2e/routes"
	"planroom/server/openapi"
	serverroute "planroom/server/route"
)

// theContract is read once for all tests, and never changes.
var theContract = sync.OnceValue(func() *contract.Contract {
	document, err := openapi.JSON()
	if err != nil {
		panic(err)
	}
	c, err := contract.New(document)
	if err != nil {
		panic(err)
	}
	return c
})

const mendDocument = "does not fit the OpenAPI document in server/openapi"

func conform(t *testing.T, request *http.Request, sent string, response *http.Response, received []byte) {
	if err := theContract().Exchange(request, []byte(sent), response, received); err != nil {
		t.Errorf("%s %s (%d) %s: %v", request.Method, request.URL.Path, response.StatusCode, mendDocument, err)
	}
}

func conformFrame(t *testing.T, handshake *http.Request, frame []byte) {
	if handshake.URL.Query().Has("regions") {
		return // what pages are sent is not part of the API
	}
	if err := theContract().Frame(handshake, frame); err != nil {
		t.Errorf("a frame of %s %s: %v", handshake.URL.Path, mendDocument, err)
	}
}

func TestTheServedDocument(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	load := func(name string) *openapi3.T {
		doc, err := openapi3.NewLoader().LoadFromData([]byte(r.nobody.get(name).is(200).body))
		rig.Must(t, err)
		return doc
	}
	doc := load("/openapi.json")
	rig.Must(t, doc.Validate(t.Context()))

	t.Run("is the same in YAML", func(t *testing.T) {
		fromJSON, err := json.Marshal(doc)
		rig.Must(t, err)
		fromYAML, err := json.Marshal(load("/openapi.yaml"))
		rig.Must(t, err)
		if diff := cmp.Diff(string(fromJSON), string(fromYAML)); diff != "" {
			t.Error(diff)
		}
	})

	t.Run("has exactly the API's routes, and says which are open", func(t *testing.T) {
		wildcard := regexp.MustCompile(`\{\w+\}`)
		// The probes are not in the route table. Each must answer.
		r.site.get("/healthz").is(200)
		r.site.get("/readyz").is(200)
		served := map[string]bool{"GET /healthz": true, "GET /readyz": true}
		for _, rt := range routes.New(t).Left() {
			if rt.Access == serverroute.API || strings.Contains(rt.Pattern, v1) {
				served[wildcard.ReplaceAllString(rt.Pattern, "{}")] = rt.Access == serverroute.Open
			}
		}
		documented := map[string]bool{}
		for path, item := range doc.Paths.Map() {
			for method, operation := range item.Operations() {
				documented[method+" "+wildcard.ReplaceAllString(path, "{}")] = operation.Security != nil && len(*operation.Security) == 0
			}
		}
		if diff := cmp.Diff(served, documented); diff != "" {
			t.Errorf("routes, and whether they are open (-served +documented):\n%s", diff)
		}
	})

	t.Run("says what a socket answers to a bad handshake", func(t *testing.T) {
		person := r.person
		person.t = t
		for _, path := range []string{"/ws", "/inbox/ws", r.newSession(`{}`).path + "/ws"} {
			person.get(path).refused(400, "invalid")
			upgrading := person.with("Upgrade", "websocket")
			upgrading.get(path).is(426)
			upgrading.with("Connection", "Upgrade").get(path).is(400)
		}
	})

	// Even a route that reads nothing from the request can find it invalid.
	r.agent.with("Planroom-Generation", "x").get("/me").refused(400, "invalid")

	// Each case is a real reply with something that a later release might add.
	// Clients of the document must accept it, and this package's tests must not.
	s := r.inReview()
	events := `{"type":"events","epoch":"e","events":[` + s.loggedOnce("exit_plan_mode").body + `]}`
	session := s.person.get("").is(200).body
	for _, c := range []struct {
		name, route     string
		status          int
		body, old, with string
	}{
		{"field", "", 200, session, `"title":`, `"novel":1,"title":`},
		{"field of a step", "", 200, session, `"body":`, `"novel":1,"body":`},
		{"state", "", 200, session, `"in_review"`, `"novel"`},
		{"code", "", 404, r.person.get("/sessions/none").body, `"not_found"`, `"novel"`},
		{"field of an event", "/ws", 101, events, `"question":`, `"novel":1,"question":`},
		{"frame", "/ws", 101, `{"type":"heartbeat"}`, `"heartbeat"`, `"novel"`},
	} {
		t.Run("leaves room for a new "+c.name, func(t *testing.T) {
			grown := strings.Replace(c.body, c.old, c.with, 1)
			var value any
			rig.Must(t, json.Unmarshal([]byte(grown), &value))
			response := doc.Paths.Value(v1 + "/sessions/{id}" + c.route).Get.Responses.Status(c.status)
			rig.Must(t, response.Value.Content.Get("application/json").Schema.Value.VisitJSON(value))

			rig.Must(t, judge("GET /sessions/s"+c.route, "", c.status, c.body))
			if err := judge("GET /sessions/s"+c.route, "", c.status, grown); err == nil {
				t.Errorf("the tests would accept %s", grown)
			}
		})
	}
}

// judge holds a made-up exchange against the contract.
func judge(request, sent string, status int, received string) error {
	method, path, _ := strings.Cut(request, " ")
	response := &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}}
	return theContract().Exchange(httptest.NewRequest(method, v1+path, nil), []byte(sent), response, []byte(received))
}

func TestTheContractNamesWhatIsNotDocumented(t *testing.T) {
	t.Parallel()
	const token = `{"id":"a","token":"b"}`
	for want, err := range map[string]error{
		"status 200":         judge("POST /tokens", `{"kind":"agent"}`, 200, token),
		`"token" is missing`: judge("POST /tokens", `{"kind":"agent"}`, 201, `{"id":"a"}`),
		"parameter novel":    judge("POST /tokens?novel=1", `{"kind":"agent"}`, 201, token),
		"the request":        judge("POST /tokens", `{"kind":"novel"}`, 201, token),
		"header Retry-After": judge("GET /me", "", 503, `{"error":{"code":"unavailable","message":"m"}}`),
		"a body":             judge("DELETE /tokens/a", "", 204, token),
		"route":              judge("GET /novel", "", 200, token),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a complaint with %s", err, want)
		}
	}
}

func TestTheValidatorStaysOutOfTheBinary(t *testing.T) {
	t.Parallel()
	info, err := buildinfo.ReadFile(rig.Binary(t))
	rig.Must(t, err)
	modules := strings.Fields(info.String())
	if !slices.Contains(modules, "github.com/coder/websocket") || slices.Contains(modules, "github.com/getkin/kin-openapi") {
		t.Errorf("want a list of modules without kin-openapi, got\n%s", info)
	}
}
