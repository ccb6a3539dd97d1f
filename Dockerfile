FROM python:3.14-slim-trixie

ENV PATH=/opt/dscorelab/venv/bin:$PATH
WORKDIR /opt/dscorelab

# Without such a font, Chinese and Japanese labels would be boxes in a PDF or PNG.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-wqy-microhei \
    && rm -r /var/lib/apt/lists/*

# The libraries come first, so that a change to the app rebuilds in seconds.
COPY requirements.txt ./
RUN python3 -m venv venv \
    && pip install --no-cache-dir --only-binary :all: -r requirements.txt

COPY . source/
RUN pip install --no-cache-dir --no-deps ./source \
    && rm -r source \
    && install -d -o 10001 -g 10001 /var/lib/dscorelab

# Without its welcome message, Streamlit does not look up the machine's public address.
# Word models go to /var/lib/dscorelab, and matplotlib's list of fonts to the home folder.
ENV STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501 \
    STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE=true \
    DSCORELAB_CACHE=/var/lib/dscorelab \
    HOME=/tmp

USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-m", "dscorelab.core.cli.health"]
CMD ["dscorelab", "--no-browser"]
