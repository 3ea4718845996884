package dsp

// The stages that a voice goes through for each sample, in order.
const (
	stageSource = iota
	stageDirectory
	stagePitch
	stageHeader
	stageSample
	stageDecode
	stageRight
	stageOutput
	stageENDX
	stageOUTX
	stageENVX
	stages
)

// voiceSpacing is the steps from one voice's stage to the next voice's.
const voiceSpacing = 3

// stageSteps gives the step of each stage of each voice, after the access chart
// in fullsnes. A sample's stages span less than 32 steps.
var stageSteps = func() (table [voices][stages]int) {
	for n := range table {
		for stage, offset := range [stages]int{-7, -3, -2, -2, -2, -1, 0, 1, 2, 3, 4} {
			table[n][stage] = (voiceSpacing*n + offset + steps) % steps
		}
	}
	// The echo takes the end of the sample, so the first voices start before it.
	copy(table[0][:], []int{17, 21, 22, 25})
	table[1][stageSource] = 20
	return table
}()

type dueStage struct {
	voice uint
	stage int
}

// stagesAt is the same chart by step.
var stagesAt = func() (table [steps][]dueStage) {
	for n := range uint(voices) {
		for stage, step := range stageSteps[n] {
			table[step] = append(table[step], dueStage{n, stage})
		}
	}
	return table
}()
