package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
)

// compression compares the bytes of a session's page and JSON, with and without gzip.
func compression(r *run) (lines []line, err error) {
	var id string
	site, err := r.newSite(onBolt, func(s *seeder) (err error) {
		id, err = s.proseSession()
		return err
	})
	if err != nil {
		return nil, err
	}
	s, err := r.serve(anyCores, site.flags...)
	if err != nil {
		return nil, err
	}
	path := "/sessions/" + id
	for _, reply := range []struct{ name, path string }{
		{"a session's page", path}, {"its JSON", wire.Prefix + path}, {"its transcript", wire.Prefix + path + "/transcript"},
	} {
		sent, whole, err := s.gzipSizes(site.person, reply.path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", reply.name, err)
		}
		ratio := float64(sent) / float64(whole)
		lines = append(lines, line{
			measure: reply.name + ", compressed against plain", target: "at most 0.5 ×",
			figure:  fmt.Sprintf("%.2f × (%.1f KB against %.1f KB)", ratio, float64(sent)/1000, float64(whole)/1000),
			verdict: judge(ratio <= 0.5),
		})
	}
	return lines, nil
}

// gzipSizes returns the size of a reply as it is sent, and once it is unpacked.
func (s *server) gzipSizes(token, path string) (sent, whole int, err error) {
	body, _, err := s.get(path, http.Header{"Authorization": {"Bearer " + token}, "Accept-Encoding": {"gzip"}})
	if err != nil {
		return 0, 0, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return 0, 0, err
	}
	text, err := io.ReadAll(unzipped)
	return len(body), len(text), err
}

// proseSession makes a session with a plan in review. The plan and the conversation are
// pages of the manual, because filler that repeats itself would flatter any compressor.
func (s *seeder) proseSession() (id string, err error) {
	manual, err := os.ReadFile("docs/using.md")
	if err != nil {
		return "", fmt.Errorf("run this from the top of the repository: %w", err)
	}
	talk, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		return "", err
	}
	var plan strings.Builder
	for i, section := range strings.Split(string(manual), "\n## ") {
		if i > 0 {
			fmt.Fprintf(&plan, "\n## Step %d: ", i)
		}
		plan.WriteString(section)
	}
	messages := planmode.PostActivity{ID: "talk"}
	for paragraph := range strings.SplitSeq(string(talk), "\n\n") {
		messages.Items = append(messages.Items, planmode.ActivityItem{Name: planmode.EventAssistantMessage, Payload: object("text", paragraph)})
	}
	state, err := s.sessions.Create(s.ctx, s.agent, session.Draft{PlanMode: true})
	if err != nil {
		return "", err
	}
	review := planmode.MakeCall{Name: planmode.CallExitPlanMode, ToolCallID: "review", Arguments: object("plan", plan.String())}
	_, err = s.sessions.Do(s.ctx, s.agent, state.ID, messages, review)
	return state.ID, err
}
