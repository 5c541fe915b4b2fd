# In this folder: conda env create -f environment.yml && conda activate ga-course && labkit start
name: ga-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - anywidget>=0.9.18
  - cloudpickle>=2.2
  - ipykernel>=6.17
  - ipython>=7.34
  - ipywidgets>=7.7
  - jinja2>=3.1
  - joblib>=1.5
  - jupyterlab>=4.2
  - markdown-it-py>=3.0
  - markupsafe>=2.1
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - nh3>=0.2.22
  - numpy>=2.0
  - openpyxl>=3.1
  - pillow>=10.3
  - psutil>=5.9.5
  - pygments>=2.17
  - rich>=13.7
  - scipy>=1.13
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.7
  - typer>=0.16
  - pip
  - pip:
      - math-core>=0.9
      - moocore>=0.1.9
      - .
