package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"planroom/internal/wire"
	"planroom/planmode"
)

// messageCost compares what a new message costs Chromium's main thread, on a page that
// has stayed open through 9,500 others and on a new one.
func messageCost(r *run) ([]line, error) {
	after := func(earlier int) func(*run) (time.Duration, error) {
		return func(r *run) (time.Duration, error) { return r.timeMessages(earlier) }
	}
	samples, err := interleave(r, after(0), after(size(r, 9500, 1000)))
	if err != nil {
		return nil, err
	}
	return []line{ratioLine("browser CPU for a new message, after 9,500 against none", 2, median(samples[1]), median(samples[0]), millis)}, nil
}

// An openPage is a session's page in Chromium, and the agent that writes to it.
type openPage struct {
	ctx    context.Context
	server *server
	agent  string
	id     string
}

func (r *run) timeMessages(earlier int) (time.Duration, error) {
	site, err := r.newSite(onBolt, nil)
	if err != nil {
		return 0, err
	}
	s, err := r.serve(anyCores, site.flags...)
	if err != nil {
		return 0, err
	}
	ctx, quit, err := r.chromium()
	if err != nil {
		return 0, err
	}
	defer quit()
	var session wire.Session
	var link wire.SignInLink
	if err := cmp.Or(s.call(site.agent, "POST", "/sessions", wire.NewSession{Title: "Watched"}, &session), s.call(site.person, "POST", "/sign-in-links", nil, &link)); err != nil {
		return 0, err
	}
	page := openPage{ctx, s, site.agent, session.ID}
	if err := page.open(link.URL, session.URL); err != nil {
		return 0, fmt.Errorf("opening the session: %w", err)
	}
	for sent := 0; sent < earlier && err == nil; sent += planmode.MaxActivityItems {
		err = page.say(planmode.MaxActivityItems)
	}
	_, enableErr := chromedp.Call(ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	before, beforeErr := page.cpu()
	const measured = 40
	for i := 0; i < measured && err == nil; i++ {
		err = page.say(1)
	}
	after, afterErr := page.cpu()
	return (after - before) / measured, cmp.Or(err, enableErr, beforeErr, afterErr)
}

// chromium starts a browser with a new profile, which can reach only loopback.
func (r *run) chromium() (ctx context.Context, quit func(), err error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.NoInheritEnv, chromedp.Env("HOME="+r.dir, "PATH=/usr/bin:/bin"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(r.ctx, options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	return ctx, func() { closeTab(); stop() }, nil
}

// open signs in, and waits until the session's page is live.
func (p openPage) open(signIn, session string) error {
	const live = `document.body?.dataset.link === "live"`
	if err := chromedp.Do(p.ctx, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(signIn)); err != nil {
		return err
	}
	// This is not tried again, or it would submit the next page's first form, which signs out.
	if _, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](`Boolean(setTimeout(() => document.forms[0].submit()))`)); err != nil {
		return err
	}
	return cmp.Or(p.await(live), chromedp.Do(p.ctx, chromedp.Navigate(session)), p.await(live))
}

// say posts messages, and waits until the last has been painted.
func (p openPage) say(count int) error {
	var posted wire.Posted
	if err := p.server.call(p.agent, "POST", "/sessions/"+p.id+"/activity", chatter(rand.Text(), count), &posted); err != nil {
		return err
	}
	return p.await(fmt.Sprintf(`document.getElementById("entry-%d")`, posted.Seq))
}

// await waits for a condition, and then for a frame. It tries again if the page is replaced meanwhile.
func (p openPage) await(condition string) (err error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	script := `(async () => {
		const frame = () => new Promise(requestAnimationFrame);
		while (!(` + condition + `)) await frame();
		return Boolean(await frame());
	})()`
	for {
		if _, err = chromedp.Run(ctx, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise)); err == nil || ctx.Err() != nil {
			return err
		}
	}
}

// cpu returns the time that the page's main thread has spent on tasks: scripts, style, layout and paint.
func (p openPage) cpu() (time.Duration, error) {
	reply, err := chromedp.Call(p.ctx, performance.GetMetrics, struct{}{})
	for _, metric := range reply.Metrics {
		if metric.Name == "TaskDuration" {
			return time.Duration(metric.Value * float64(time.Second)), err
		}
	}
	return 0, cmp.Or(err, os.ErrNotExist)
}
