package ppu

// Registers, by the low byte of their address at $21xx.
const (
	regINIDISP = iota
	regOBSEL
	regOAMADDL
	regOAMADDH
	regOAMDATA
	regBGMODE
	regMOSAIC
	regBG1SC
	regBG2SC
	regBG3SC
	regBG4SC
	regBG12NBA
	regBG34NBA
	regBG1HOFS
	regBG1VOFS
	regBG2HOFS
	regBG2VOFS
	regBG3HOFS
	regBG3VOFS
	regBG4HOFS
	regBG4VOFS
	regVMAIN
	regVMADDL
	regVMADDH
	regVMDATAL
	regVMDATAH
	regM7SEL
	regM7A
	regM7B
	regM7C
	regM7D
	regM7X
	regM7Y
	regCGADD
	regCGDATA
	regW12SEL
	regW34SEL
	regWOBJSEL
	regWH0
	regWH1
	regWH2
	regWH3
	regWBGLOG
	regWOBJLOG
	regTM
	regTS
	regTMW
	regTSW
	regCGWSEL
	regCGADSUB
	regCOLDATA
	regSETINI
	regMPYL
	regMPYM
	regMPYH
	regSLHV
	regOAMDATAREAD
	regVMDATALREAD
	regVMDATAHREAD
	regCGDATAREAD
	regOPHCT
	regOPVCT
	regSTAT77
	regSTAT78
)

// The fields of the registers, each named after its register.
const (
	inidispBlank      = 0x80
	inidispBrightness = 0x0F

	obselNameBase        = 0x07
	obselNameSelectShift = 3
	obselNameSelect      = 0x03 << obselNameSelectShift
	obselSizeShift       = 5

	oamaddhTable    = 0x01
	oamaddhPriority = 0x80

	bgmodeMode     = 0x07
	bgmodeBG3OnTop = 0x08
	bgmodeLargeBG1 = 0x10

	mosaicLayerBits = 0x0F
	mosaicSizeShift = 4

	bgscWide = 0x01
	bgscTall = 0x02

	m7selFlipX   = 0x01
	m7selFlipY   = 0x02
	m7selTile0   = 0x40
	m7selBounded = 0x80

	cgwselDirect    = 0x01
	cgwselSubscreen = 0x02
	cgwselNoMath    = 0x10 // outside the colour window; the next bit is for inside
	cgwselBlack     = 0x40 // likewise

	cgadsubBackdrop = 0x20
	cgadsubHalf     = 0x40
	cgadsubSubtract = 0x80

	coldataIntensity = 0x1F
	coldataRed       = 0x20
	coldataGreen     = 0x40
	coldataBlue      = 0x80

	setiniInterlace    = 0x01
	setiniObjInterlace = 0x02
	setiniOverscan     = 0x04
	setiniPseudoHires  = 0x08
	setiniExtBG        = 0x40

	vmainStep       = 0x03
	vmainRemapShift = 2
	vmainRemap      = 0x03 << vmainRemapShift
	vmainStepOnHigh = 0x80

	cgdataOpenBus = 0x80

	stat77OpenBus   = 0x10
	stat77RangeOver = 0x40
	stat77TimeOver  = 0x80

	stat78PAL     = 0x10
	stat78OpenBus = 0x20
	stat78Latched = 0x40
	stat78Field   = 0x80
)
