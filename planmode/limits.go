package planmode

// Lengths are in characters, after trimming.
const (
	MaxReason      = 2_000
	MaxPlan        = 100_000
	MaxQuestion    = 4_000
	MaxFeedback    = 10_000
	MaxSummary     = 10_000
	MaxMessage     = 200_000
	MaxTitle       = 200
	MaxID          = 200
	MaxPath        = 4_096
	MaxToolName    = 200
	MaxLabel       = 80
	MaxDescription = 2_000
	MaxChoice      = 500
	MaxAnswer      = 10_000
	MaxComment     = 4_000
	MaxQuote       = 2_000
	MaxCheck       = 2_000
	// MaxAllowedCommand bounds a command that can be allowed for the rest of a plan.
	MaxAllowedCommand = 2_000
)

// Counts.
const (
	MaxSteps         = 500
	MaxChoices       = 20
	MaxPlanOptions   = 3
	MaxActivityItems = 100
	MaxAbilities     = 32
	MaxUndoPaths     = 50
	// MaxAllowances is for one revision, and MaxEditedFiles for one tool request.
	MaxAllowances  = 50
	MaxEditedFiles = 1_000
	// MaxWaitingCalls keeps a session's snapshot bounded.
	MaxWaitingCalls = 32
	// MaxMembers, MaxLinks and MaxWriters bound the snapshot too. MaxLinks counts the links that are live.
	MaxMembers = 100
	MaxLinks   = 20
	MaxWriters = 200
	// MaxReviewRequests is how many people can stand asked at once, and MaxDecided how many people's verdicts the state keeps.
	MaxReviewRequests = 20
	MaxDecided        = 20
	// MaxComments is for one revision, and MaxReplies for one comment.
	MaxComments = 100
	MaxReplies  = 30
	// MaxMentions is for one comment or reply. MaxPings and MaxMilestones bound a session's [News].
	MaxMentions   = 20
	MaxPings      = 200
	MaxMilestones = 20
	// MaxWaitingQuestions is how many reviewers' questions may wait at once, and MaxReviewQuestions
	// how many a revision may have in all, since each costs the agent's owner a model's time.
	MaxWaitingQuestions = 5
	MaxReviewQuestions  = 50
	// AnswerWithin is how long such a question waits, in seconds.
	AnswerWithin = 15 * 60
	// MaxAttemptFiles is how many changed files one report may list, and MaxDiffFiles
	// how many the diff of a step or a plan may come to.
	MaxAttemptFiles = 3_000
	MaxDiffFiles    = 10_000
	// MaxAttachments is how many files a revision may have. The other two are for each of them.
	MaxAttachments     = 100
	MaxAttachmentNames = 8
	MaxAttachedLines   = 20_000
	// MaxLinkLife is 30 days, in seconds.
	MaxLinkLife = 30 * 24 * 60 * 60
	// MaxExpiresIn is a year, in seconds.
	MaxExpiresIn = 365 * 24 * 60 * 60
)

// Sizes are in bytes.
const (
	// MaxToolInput bounds the input that approve_tool shows for review.
	MaxToolInput = 512 << 10
	// MaxStepOutput is how much output one attempt at a step may add to the
	// log. The rest is dropped, and the last event says so.
	MaxStepOutput = 1 << 20
	// MaxFilePatch bounds the lines of one file's hunks in a report, and MaxDiffBytes
	// the JSON of a stored diff's files. Past either, content is withheld for its size.
	MaxFilePatch = 256 << 10
	MaxDiffBytes = 4 << 20
	// MaxAttachedFile bounds the text of one attached file, and MaxAttachedNames the paths
	// and names of a revision's files together, which are all that the state holds of them.
	MaxAttachedFile  = 512 << 10
	MaxAttachedNames = 32 << 10
	// MaxCommentBytes bounds the text of a revision's comments, replies and quotes together.
	MaxCommentBytes = 100 << 10
)

// MaxTokens bounds each count in a [TokenUsage], so that no sum overflows.
const MaxTokens = 1_000_000_000
