"""The example's files. The workflow plans with their names before they exist."""

FOLDER = "example"
GLASSER = "glasser.dlabel.nii"
SEGMENTATION = "MNINonLinear/ROIs/wmparc.2.nii.gz"
FRAMES = {"tfMRI_MOTOR_RL": 284, "tfMRI_WM_RL": 405, "rfMRI_REST1_LR": 400, "rfMRI_REST2_LR": 400}


def run_files(run: str) -> dict[str, str]:
    """One run's files, below its subject's folder."""
    names = {"cifti": f"{run}_Atlas_MSMAll.dtseries.nii", "motion": "Movement_Regressors.txt"}
    if run.startswith("tfMRI"):
        names |= {"volume": f"{run}.nii.gz", "events": "EVs"}
    else:
        names |= {"white_matter": f"{run}_WM.txt", "csf": f"{run}_CSF.txt"}
    return {kind: f"MNINonLinear/Results/{run}/{name}" for kind, name in names.items()}


def subject_files(subject: str = "{subject}") -> list[str]:
    """One subject's files, below the example's folder."""
    files = [SEGMENTATION, *(path for run in FRAMES for path in run_files(run).values())]
    return [f"{subject}/{path}" for path in files]


def cohort_files(subjects: int) -> list[str]:
    """The files of a cohort of that size."""
    return [path for number in range(1, subjects + 1) for path in subject_files(f"{number:02}")]
