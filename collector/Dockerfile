FROM python:3.14-slim-trixie

# network-manager is here for nmcli, which talks to the host's NetworkManager.
RUN apt-get update \
    && apt-get install -y --no-install-recommends iproute2 iw network-manager \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary :all: -r requirements.txt
COPY csi_collector csi_collector
COPY csi_people csi_people
RUN python -m compileall -q csi_collector

ENTRYPOINT ["python", "-m", "csi_collector", "--data", "/data"]
CMD ["--add-on"]
