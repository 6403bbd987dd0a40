package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// hostile tries to run a script, fetch an image, and hide text from the reviewer.
const hostile = `<script>window.ran = true</script>

<img src="ELSEWHERE/tag.png" onerror="window.ran = true">

<!-- hidden in a comment -->

[a link](javascript:window.ran=true) and [another](ELSEWHERE/page "hidden in a title")

![hidden in image text](ELSEWHERE/markdown.png)

[unused]: ELSEWHERE/definition "hidden in a definition"

zero` + "\u200b" + `width and ` + "\u202e" + `reversed`

func TestHostileTextIsShownAndDoesNothing(t *testing.T) {
	r := newRoom(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("the page fetched %s", request.URL)
	}))
	defer elsewhere.Close()
	text := strings.ReplaceAll(hostile, "ELSEWHERE", elsewhere.URL)

	// Each place is checked as the socket delivers it, and again as the server draws it.
	check := func(selector string) {
		t.Helper()
		for range 2 {
			r.await(`document.querySelector(%s)?.textContent.includes("reversed")`, selector)
			r.unfoldAll()
			shown := read[string](r.tab, `document.querySelector(`+literal(selector)+`).innerText`)
			for _, want := range []string{
				"<script>window.ran = true</script>", "onerror=", "<!-- hidden in a comment -->", "javascript:window.ran=true",
				"hidden in a title", "hidden in image text", "hidden in a definition", "200B", "202E",
			} {
				if !strings.Contains(shown, want) {
					t.Errorf("%s does not show %q", selector, want)
				}
			}
			if strings.ContainsAny(shown, "\u200b\u202e") {
				t.Errorf("%s holds an invisible character", selector)
			}
			r.await(`window.ran === undefined && !document.querySelector("main :is(script, img, [onerror], a[href^=javascript])")`)
			r.open(r.session.URL)
			r.link("live")
		}
	}

	r.review("# Hostile\n\n" + text + "\n\n## Steps\n\n1. One\n2. Two\n")
	check("#plan")

	r.approved("auto")
	r.ask("next_step", nil)
	r.post("step_output", fields{"step": 1, "text": text})
	check("#steps")

	r.enter(false)
	r.post("tool_completed", fields{"id": "t1", "tool": "bash", "output": text})
	check("#entries")

	r.enter(false)
	r.say(text)
	check("#entries")

	r.enter(false)
	r.ask("approve_tool", fields{"tool": "<b>bash</b>", "input": fields{"command": text}})
	check("#asks")

	r.enter(false)
	r.ask("ask_user", fields{"question": text, "options": []string{"<img src=x>"}})
	check("#asks")
}
