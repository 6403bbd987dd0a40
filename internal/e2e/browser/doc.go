// Package browser holds the tests that use Planroom as a person does: the real
// binary, in Chromium, with a mouse and a keyboard.
//
// Controls are found by their visible words. Every tab fails its test on a
// console error, a Content Security Policy violation, a dialog, or a request to
// another origin.
//
// Most tests begin with newRoom: a server, a signed-in tab, and an agent that the
// test plays through the API. These files hold what the tests share:
//
//   - chromium, tab and watcher: starting the browser, waiting for a page, and what fails a test
//   - pointer, typing, screen and clock: a person's hands, the device, and the page's time
//   - room, agent and colleagues: a session, and the others who act in it
//   - studio: the same with the real runner and a scripted model
//   - axe and photograph: accessibility audits, and pictures
//   - guide and guide_picture: following a guide in the manual, and retaking its pictures
package browser
