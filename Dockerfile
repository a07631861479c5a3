FROM python:3.12-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home --uid 10001 lab \
    && install --directory --owner lab --group lab --mode 700 /data

USER lab
WORKDIR /home/lab
ENV DISTRACTER_LAB_DATA=/data PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["distracter-lab"]
CMD ["serve", "--host", "0.0.0.0"]
